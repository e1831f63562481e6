import { sha256 } from "../../core/digest.ts";
import { oneLine } from "../../core/text.ts";
import { type Assessment, type Evaluation, evaluate } from "./evaluate.ts";
import { findDutyGap } from "./executors.ts";
import { periodOf } from "./period.ts";
import { type Admission, isDischarged, NO_RECORD, type Objection } from "./window.ts";

interface Census {
  /** How the window may close. Absent: it may not. */
  outcome?: "closed_clean" | "closed_with_operator_waiver";
  objections: Objection[];
}

/** Whether the window may start: its sources are fresh, every duty has an executor, and the first ones are proved. */
export function assessAdmission(evaluation: Evaluation): Admission {
  const { window, facts, instances } = evaluation;
  const first = instances.filter(({ phase }) => phase === "pre-start");
  const objections = [
    ...objectToStale(evaluation),
    ...objectToGaps(evaluation),
    ...objectToUnproved(first),
    ...facts.admissionIssues.map((message): Objection => ({ code: "admission", message })),
  ];
  const standing = first.map(({ id, status, proofs }) => [id, status, proofs.map(({ nonce }) => nonce)]);
  // Not the messages, which hold times that move until the window starts.
  const grounds = objections.map(({ code, instance }) => [code, instance]);
  return { digest: sha256(JSON.stringify([window.charter.digest, standing, grounds])), objections };
}

/** With `isDelivery`, the duties that follow the close are not counted yet. */
export function takeCensus(evaluation: Evaluation, { isDelivery = false } = {}): Census {
  const { window, instances } = evaluation;
  const counted = instances.filter(({ phase }) => !isDelivery || phase !== "post-live");
  const objections = [...objectToUnproved(counted), ...objectToStale(evaluation)];
  if (window.admission?.objections.length !== 0)
    objections.push({ code: "admission", message: "The window has not passed admission." });
  if (new Set(instances.map(({ id }) => id)).size !== instances.length)
    objections.push({ code: "census", message: "Two duty instances share an id." });
  if (objections.length > 0) return { objections };
  const isClean = counted.every(({ status }) => status === "satisfied");
  return { outcome: isClean ? "closed_clean" : "closed_with_operator_waiver", objections };
}

/** Takes one proof out of a copy, to see that the code which is about to close this window can still refuse. */
export function checkPostLive({ window, facts, instances }: Evaluation): Objection[] {
  const victim = instances.find(
    ({ status, waiver, phase }) => status === "satisfied" && waiver === undefined && phase !== "post-live",
  );
  if (victim === undefined) return [];
  const copy = evaluate({ ...window, records: { ...window.records, [victim.id]: NO_RECORD } }, facts);
  const refuses = ({ objections }: Census): boolean =>
    objections.some(({ instance }) => instance === victim.id);
  if (refuses(takeCensus(copy, { isDelivery: true })) && refuses(takeCensus(copy))) return [];
  return [{ code: "post-live", message: `The census did not miss the proof of ${victim.id}.` }];
}

export function objectToUnproved(instances: Assessment[]): Objection[] {
  return instances
    .filter(({ status }) => !isDischarged(status))
    .map((instance) => ({ code: "unproved", instance: instance.id, message: describeStanding(instance) }));
}

export function describeStanding({ duty, status, reason }: Assessment): string {
  return [`"${oneLine(duty.statement, 100)}" is ${status}.`, reason].filter(Boolean).join(" ");
}

function objectToStale({ facts }: Evaluation): Objection[] {
  return facts.stale.map((path) => ({
    code: "stale",
    message: `${path} has changed since it was compiled. Restore it, or run \`pawl window compile\`.`,
  }));
}

function objectToGaps({ window, facts, instances }: Evaluation): Objection[] {
  const { startedAt, endsAt } = periodOf(window, facts.now);
  return window.charter.duties.flatMap((duty): Objection[] => {
    const gap =
      duty.timing.kind === "after"
        ? findDutyGap(duty, facts, { from: startedAt, until: endsAt })
        : instances.find(({ dutyId, status }) => dutyId === duty.id && status === "open-unexecuted")?.gap;
    if (gap === undefined) return [];
    const message = `Nothing would perform "${oneLine(duty.statement, 100)}": ${gap}`;
    return [{ code: "unexecuted", instance: duty.id, message }];
  });
}
