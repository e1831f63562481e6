import { findRun } from "../../engine/store/run-queries.ts";
import { readGate } from "../../gates/gate-store.ts";
import type { BodyResult } from "../../loops/body.ts";
import type { Ref } from "../../loops/outcome.ts";
import { asClause } from "../../loops/tick/breakages.ts";
import { flagsFor, type QueueTask } from "../../queues/queue-task.ts";
import { countQueueTasks, listQueueTasks } from "../../queues/store/queue-queries.ts";
import type { Pulse } from "../../schedules/adaptive.ts";
import { openQueue } from "../queues/open-queue.ts";
import { withDelivery } from "../queues/queue-notices.ts";
import { tickQueue } from "../queues/tick-queue.ts";
import type { Session } from "../session.ts";
import { awaitPull, readPullResult } from "./pull-result.ts";
import { explainStop, isQuestion, readLandedEvidence } from "./read-run.ts";
import type { Worksite } from "./worksite.ts";

type Landing = Extract<BodyResult, { kind: "changed" }>;

/** Takes the queue's next tasks, and goes on to another only after one has landed. */
export async function workOnQueue(
  { session, host, flags: given, values }: Worksite,
  name: string,
): Promise<BodyResult> {
  const queue = await openQueue(session, { queue: name });
  const flags = { ...given, budget: values.budget };
  const order = { queue: name, flags, interrupt: host.catchInterrupt() };
  const landings: Landing[] = [];

  while (landings.length < values.maxItems) {
    const tick = await withDelivery(session, queue, {}, host, () => tickQueue(session, order, host));
    if (tick.found !== "task" && landings.length === 0) return scanQueue(session, name, tick.found);
    if (tick.found !== "task") break;
    const pull =
      tick.task.judgement?.outcome === "ready_to_apply" &&
      (await awaitPull({ session, host }, tick.task.run ?? ""));
    const result = await (pull ? readPullResult({ session }, pull) : readTaskResult(session, tick.task));
    if (result.kind !== "changed") return mention(landings, result);
    landings.push(result);
  }
  return {
    kind: "changed",
    what: landings.map(({ what }) => what).join("; "),
    evidence: landings.flatMap(({ evidence }) => evidence),
    refs: landings.flatMap(({ refs = [] }) => refs),
    hasBacklog: countQueueTasks(session.journal, name).queued > 0,
  };
}

function mention(landings: Landing[], result: BodyResult): BodyResult {
  const refs = [...(result.refs ?? []), ...landings.flatMap((landing) => landing.refs ?? [])];
  if (!("what" in result)) return { ...result, refs };
  return { ...result, refs, what: [...landings, result].map(({ what }) => what).join("; ") };
}

function scanQueue({ journal }: Session, queue: string, found: "busy" | "idle"): BodyResult {
  const { queued, active, waiting, parked } = countQueueTasks(journal, queue);
  const [first] = listQueueTasks(journal, queue, "waiting", 1);
  if (found === "idle" && first !== undefined) {
    const gate = first.judgement?.gate;
    const ref: Ref =
      gate === undefined ? { kind: "run", id: first.run ?? first.id } : { kind: "gate", id: gate };
    const what = `Task ${first.id} of the queue ${queue}`;
    return { kind: "waiting", what, otherwise: "it rests until you act, and other tasks go on", refs: [ref] };
  }
  const state = found === "busy" ? "which has a worker already" : "none of them due";
  const scan = {
    what: `unfinished tasks of the queue ${queue}, ${state}`,
    seen: queued + active + waiting + parked,
  };
  return { kind: "scanned", scan, pulse: found === "busy" ? "busy" : "empty" };
}

/** A task that is blocked or has failed is work for a person. Only the machinery failing is a breakage. */
async function readTaskResult(session: Session, task: QueueTask): Promise<BodyResult> {
  const { id, run, judgement } = task;
  const { outcome, summary = "", gate: gateId, isUnverified } = judgement ?? {};
  const refs: Ref[] = run === undefined ? [] : [{ kind: "run", id: run, state: outcome }];
  const record = run === undefined ? undefined : findRun(session.journal, run);
  const gate = gateId === undefined ? undefined : readGate(session.journal, gateId);
  const isFault =
    outcome === "runtime_blocked" || outcome === "runtime_interrupted" || (gate && !isQuestion(gate));

  if (record !== undefined && (isFault || outcome === "ready_for_human_review")) return explainStop(record);
  if (record !== undefined && outcome === "landed") {
    const evidence = isUnverified ? [] : await readLandedEvidence(session, record);
    return { kind: "changed", what: `Landed task ${id} on ${record.target}`, evidence, refs };
  }
  const pulse = pulseOf(task, countQueueTasks(session.journal, task.queue).queued);
  if (outcome === "ready_to_apply")
    return {
      kind: "waiting",
      what: `Task ${id}, which passed,`,
      otherwise: "nothing lands until you apply it",
      pulse,
      refs,
    };
  const where = `\`pawl queue status ${flagsFor(task)}\``;
  const asking: Ref[] = gate === undefined ? [] : [{ kind: "gate", id: gate.id }];
  const what = `Left task ${id} for you to read (${outcome}: ${asClause(summary)}) with ${where}`;
  return { kind: "proposed", what, refs: [...asking, ...refs], pulse };
}

/** Accepted work holds up no other task, even while it waits to be applied. */
function pulseOf({ state }: QueueTask, queued: number): Pulse {
  if (state === "waiting") return "gated";
  if (state === "failed") return "failed";
  return queued > 0 ? "backlog" : "worked";
}
