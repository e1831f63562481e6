import { shortCommit } from "../../core/names.ts";
import { oneLine } from "../../core/text.ts";
import { hasFailed, type TaskRecord } from "../../engine/state/task-record.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import type { Progress } from "../../loops/intake/workshop.ts";
import { describeEvidence } from "../../pulls/describe-evidence.ts";
import { hasEnded, type Pull } from "../../pulls/pull.ts";
import { type Item, refOf } from "../../trackers/tracker.ts";
import { readHeadEvidence, readPullResult } from "./pull-result.ts";
import { explainStop, readLandedEvidence } from "./read-run.ts";
import type { Worksite } from "./worksite.ts";

/** Its agent never got as far as a judgement. That is a fault of the machinery, and not of the item. */
export function hasCrashed({ state, rounds }: TaskRecord): boolean {
  return (
    state === "quarantined" && rounds.length > 0 && rounds.every(({ failure }) => failure === "agent-crash")
  );
}

/** What a run that has ended means for its item. */
export async function readItemProgress(
  site: Worksite,
  item: Item,
  { run, task: id, pull }: { run: string; task: string; pull?: Pull },
): Promise<Progress> {
  const { session } = site;
  const record = findRun(session.journal, run);
  const task = findTask(session.journal, run, id);
  const question = Object.values(record.gates).find(
    ({ gate, answer }) => gate.kind === "needs-input" && !answer,
  )?.gate;
  if (question !== undefined)
    return {
      is: "blocked",
      why: "its requirements are not clear",
      detail: question.detail ?? question.question,
      run,
    };
  if (hasFailed(task) && !hasCrashed(task)) {
    const why = task.state === "quarantined" ? "no attempt at it passed" : "the work on it was stopped";
    return { is: "blocked", why, detail: `${task.reason}\nSee \`pawl audit ${run}\`.`, run };
  }
  const isProposed = pull !== undefined && (pull.sighting?.state === "open" || hasEnded(pull));
  if (isProposed && record.ending?.outcome !== "success") return readPullProgress(site, item, pull);
  if (pull?.obstacle !== undefined) return { is: "unfinished", result: await readPullResult(site, pull) };
  if (record.ending?.outcome !== "success") return { is: "unfinished", result: explainStop(record) };

  const evidence = await readLandedEvidence(session, record);
  const how =
    task.commit === undefined
      ? "it needed no change"
      : `landed ${shortCommit(task.commit)} on ${record.target}`;
  return {
    is: "landed",
    report: `Done: ${how}.\n\n${describeEvidence(session.journal, run, evidence)}`,
    result: {
      kind: "changed",
      what: `Built ${nameOf(item)}: ${how}`,
      evidence,
      refs: [{ kind: "run", id: run }],
    },
  };
}

export async function readPullProgress(site: Worksite, item: Item, pull: Pull): Promise<Progress> {
  const { run, standing, url } = pull;
  const result = await readPullResult(site, pull);
  if (standing.state === "closed")
    return {
      is: "blocked",
      why: "its pull request was closed",
      detail: `What should be different from ${url}?`,
      run,
    };
  if (standing.state === "empty")
    return {
      is: "blocked",
      why: `${pull.base} has all of the work on it`,
      detail: "Is anything left to do?",
      run,
    };
  if (result.kind === "broken" || standing.state === "waiting") return { is: "unfinished", result };

  const evidence = describeEvidence(site.session.journal, run, await readHeadEvidence(site, pull));
  return {
    is: standing.state === "merged" ? "landed" : "in-review",
    report: `${url}: ${standing.state}.\n\n${evidence}`,
    result: result.kind === "changed" ? { ...result, what: `Built ${nameOf(item)}. ${result.what}` } : result,
  };
}

function nameOf(item: Item): string {
  return `${refOf(item)} "${oneLine(item.title, 60)}"`;
}
