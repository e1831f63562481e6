import type { Notice } from "../../outbox/notice.ts";
import { scopeOf } from "../ledger/window.ts";
import { type LivenessRecord, type Sample, stateOf } from "./liveness-record.ts";

/** Trouble is told at once, and so is its end. A sample that only repeats the state says nothing. */
export function listChangeNotices(before: LivenessRecord, { state, reason, number }: Sample): Notice[] {
  const { window, run } = before;
  const was = stateOf(before);
  if (state === was || state === "closed" || state === "preparing") return [];
  const isTrouble = state !== "active" && state !== "resting";
  if (!isTrouble && was !== "at-risk") return [];

  const text = [
    `Window ${window}: run ${run} is ${state}${isTrouble ? "" : " again"}.`,
    reason,
    isTrouble && `See \`pawl window liveness status ${window}\`.`,
  ];
  const notice = {
    key: `liveness:${number}`,
    scope: scopeOf(window),
    text: text.filter(Boolean).join("\n"),
  };
  return [{ ...notice, kind: isTrouble ? "failure" : "status" }];
}
