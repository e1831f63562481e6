import type { Contract, TaskSpec } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { shortCommit } from "../../core/names.ts";
import { oneLine } from "../../core/text.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import { isUnfinished } from "../../engine/state/run-record.ts";
import { findRun, findTask, loadRun } from "../../engine/store/run-queries.ts";
import { readTrail } from "../../engine/store/trail.ts";
import { branchRef, deleteRefs } from "../../git/refs.ts";
import type { BodyContext, BodyResult } from "../../loops/body.ts";
import { streamOf } from "../../loops/loop.ts";
import type { Ref } from "../../loops/outcome.ts";
import { readFindings } from "../../loops/read-findings.ts";
import type { Section } from "../../loops/runbook/outline.ts";
import { hasEnded } from "../../pulls/pull.ts";
import { runUnderLock } from "../runs/run-engine.ts";
import type { Session } from "../session.ts";
import { clearRun } from "./clear-run.ts";
import { awaitPull, readPullResult } from "./pull-result.ts";
import { explainStop, readLandedEvidence } from "./read-run.ts";
import { boundChoices, boundSpec, type Worksite } from "./worksite.ts";

/** Has an agent follow the prompt, as one task of the loop's own run. */
export async function workOnPrompt(
  site: Worksite,
  context: BodyContext,
  { prompt, sections }: { prompt: string; sections: Section[] },
): Promise<BodyResult> {
  const { session, host, values } = site;
  const cleared = await clearRun(site, { loop: context.loop, source: streamOf(context.loop), sections });
  const { run, repository } = cleared;

  // One pull request at a time. The commits of one that was closed must not ride along with the next.
  const earlier = await awaitPull(site, run);
  if (earlier?.sighting?.state === "open") return readPullResult(site, earlier);
  if (earlier?.standing.state === "closed") await deleteRefs(repository, [branchRef(runBranchOf(run))]);

  // With no check, no change could be proved, so the agent may only look and propose.
  const mayChange = (cleared.choices.commands?.checks.length ?? 0) > 0;
  const choices = boundChoices(cleared.choices, mayChange ? values : { ...values, protect: ["**"] });
  const unfinished = earlier && hasEnded(earlier) ? undefined : findUnfinishedTask(session, run);
  const id = unfinished ?? `tick-${context.tick}`;
  const specs = [boundSpec(specOf(id, prompt, context, mayChange), values)];

  await runUnderLock(session, host, { ...cleared, specs, choices });
  const pull = await awaitPull(site, run);
  const isProposed = pull !== undefined && findTask(session.journal, run, id).state === "integrated";
  return isProposed ? readPullResult(site, pull) : readResult(session, run, id);
}

/** Work that was cut short, waits for an answer or could not land yet is carried on, and not paid for twice. */
function findUnfinishedTask({ journal }: Session, run: string): string | undefined {
  const saved = loadRun(journal, run);
  if (saved === undefined || !(isUnfinished(saved.run) || saved.run.ending?.outcome === "held"))
    return undefined;
  return saved.tasks[0]?.id;
}

function specOf(id: string, prompt: string, { maxItems }: BodyContext, mayChange: boolean): TaskSpec {
  const rules = [
    "This is one tick of a scheduled loop. Finding nothing to do is a good result: say so in your report.",
    !mayChange && "Change no file: this loop has no check that could prove a change.",
    'Write {"scanned": {"what": "plural noun", "seen": NUMBER}, "candidates": [{"title": "...", "body": "...", "identity": "..."}]} to the file named by $PAWL_REPORT_FILE.',
    `Candidates are work for a person to decide on. Put the most important first, as ${maxItems} at most are filed. An identity names the problem in the same words on every tick, such as a file and a rule.`,
  ];
  const contract: Contract = {
    title: oneLine(prompt, 72),
    goal: [prompt, ...rules.filter(Boolean)].join("\n\n"),
    ...{ files: [], deletes: [], checks: [], criteria: [], leavesRed: false, manual: false },
    product: "report",
  };
  return { id, contract, digest: digestOf([id, contract]), needs: [] };
}

async function readResult(session: Session, run: string, id: string): Promise<BodyResult> {
  const { journal } = session;
  const record = findRun(journal, run);
  const task = findTask(journal, run, id);
  const refs: Ref[] = [{ kind: "run", id: run }];
  if (task.approval?.choice === "reject")
    return { kind: "scanned", scan: { what: "change of the agent's, which you rejected", seen: 1 }, refs };
  if (record.ending?.outcome !== "success") return explainStop(record);

  const ends = readTrail(journal, run, id).flatMap(({ event }) =>
    event.type === "attempt.ended" ? [event] : [],
  );
  const findings = readFindings(ends.findLast((end) => end.findings !== undefined)?.findings ?? {});
  if ("cause" in findings) return { kind: "broken", breakage: findings, refs };
  const { scanned = { what: `report of the agent's (${task.report?.file})`, seen: 1 }, candidates } =
    findings;
  if (task.commit === undefined) return { kind: "scanned", scan: scanned, candidates, refs };
  return {
    kind: "changed",
    what: `Landed ${shortCommit(task.commit)} "${task.work?.message.split("\n", 1)[0]}" on ${record.target}`,
    evidence: await readLandedEvidence(session, record),
    candidates,
    refs: [{ kind: "commit", id: task.commit }, ...refs],
  };
}
