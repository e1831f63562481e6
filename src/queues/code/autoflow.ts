import { readFileSync } from "node:fs";
import { describeCheck } from "../../core/contract.ts";
import type { Evidence } from "../../core/evidence.ts";
import { indent, oneLine } from "../../core/text.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import type { Journal } from "../../journal/journal.ts";
import { describeChangedFile } from "./changed-files.ts";
import { type CodeTask, type Desk, type ReviewFile, readCodeTask, reviewFileOf } from "./code-task.ts";
import { exportPatch, type Manifest, saveReviewFile } from "./export-patch.ts";
import { type ApplyPlan, planApply } from "./plan-apply.ts";
import { nextStepOf, stageOf } from "./readiness.ts";

export const FLOW_STEPS = ["export", "apply-plan", "review", "closeout"] as const;

type FlowStep = (typeof FLOW_STEPS)[number];

interface Flow {
  /** Each step that was done, and the file that it wrote. */
  steps: { step: FlowStep; file: string }[];
  plan?: ApplyPlan;
}

/** Prepares a task's work for a person's decision. It never applies, commits or deletes. */
export async function runAutoflow(desk: Desk, subject: CodeTask, until: FlowStep): Promise<Flow> {
  const { journal, places, repository } = desk;
  const { task } = subject;
  const manifest = await exportPatch(desk, subject);
  const steps: Flow["steps"] = [{ step: "export", file: manifest.patch }];
  if (until === "export") return { steps };

  function complete(step: FlowStep, name: ReviewFile, content: string | object): void {
    if (FLOW_STEPS.indexOf(step) > FLOW_STEPS.indexOf(until)) return;
    const file = reviewFileOf(places, task, name);
    saveReviewFile(file, content);
    steps.push({ step, file });
  }

  const exported = readCodeTask(journal, task);
  const { steps: _, ...plan } = await planApply(repository, exported, readFileSync(manifest.patch));
  const evidence = listEvidence(journal, subject, manifest.tree);
  complete("apply-plan", "apply_plan.json", plan);
  complete("review", "review.md", describeForReview(exported, manifest, plan, evidence));
  // Only work that could go in as things stand is closed out.
  if (plan.status === "ready" || plan.status === "empty") {
    const { judgement } = task;
    const closeout = {
      ...manifest,
      judgement,
      evidence,
      plan,
      stage: stageOf(exported),
      next: nextStepOf(exported),
    };
    complete("closeout", "closeout.json", closeout);
  }
  return { steps, plan };
}

/** The latest result of each check on the patch's own tree. */
function listEvidence(journal: Journal, { task }: CodeTask, tree: string): Evidence[] {
  const results = journal
    .read<EngineEvent>(task.run ?? "")
    .flatMap(({ event }) =>
      event.type === "check.ran" && event.evidence.tree === tree ? [event.evidence] : [],
    );
  return [...new Map(results.map((evidence) => [describeCheck(evidence.check), evidence])).values()];
}

function describeForReview(
  subject: CodeTask,
  manifest: Manifest,
  plan: ApplyPlan,
  evidence: Evidence[],
): string {
  const { id, title, message, amendments, judgement, state } = subject.task;
  const checks = evidence.map(({ check, verdict }) => `${verdict}: ${oneLine(describeCheck(check))}`);
  const moved = plan.hasBaseMoved ? " HEAD has moved since, and no check has run on the two together." : "";
  // Other people's words are indented, so that Markdown shows them as they are.
  const sections = [
    `# Review of task ${id}`,
    indent(title),
    "## Request",
    indent(message),
    ...amendments.flatMap((each) => [`## Amendment, version ${each.version}`, indent(each.message)]),
    "## Judgement",
    indent(judgement === undefined ? state : `${judgement.outcome}: ${judgement.summary}`),
    `## Checks on tree ${manifest.tree}`,
    checks.length === 0 ? "None ran. The work is unverified." : indent(checks.join("\n")),
    `## Changes from ${manifest.base}`,
    indent([...manifest.files.map(describeChangedFile), `patch: ${manifest.patch}`].join("\n")),
    "## Apply plan",
    indent(`${plan.status}: ${plan.summary}${moved}`),
    "## Next",
    indent(nextStepOf(subject) ?? "Nothing."),
  ];
  return `${sections.join("\n\n")}\n`;
}
