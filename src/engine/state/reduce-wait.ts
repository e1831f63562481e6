import { NEEDS_APPROVAL } from "./approval.ts";
import type { EventOf } from "./events.ts";
import type { TaskRecord } from "./task-record.ts";
import { enter, type Update } from "./transitions.ts";

/** Work that passed goes no further until the operator has approved it. */
export function submit(): Update {
  return enter("verifying", { failure: NEEDS_APPROVAL });
}

export function confirm(task: TaskRecord, { classes, isAllowed }: EventOf<"task.confirmed">): Update {
  const given = Object.fromEntries(classes.map((name) => [name, isAllowed]));
  return { confirmations: { ...task.confirmations, ...given } };
}

/** Where a task goes on from, once what it waited for is over. */
export function release(task: TaskRecord, { answer, secret }: EventOf<"task.released">): Update {
  const failure = task.waitingOn?.failure;
  if (failure?.rejudge) {
    // Work that was found on the run's branch has no attempt to be judged by; the merge queue checks it.
    return enter("verifying", task.invocations === 0 ? { queued: { order: 0, paths: [] } } : {});
  }
  switch (failure?.kind) {
    case "needs-input":
    case "needs-secret":
    case "needs-confirmation":
      return enter("pending", { brief: { action: "resume", failure, answer, secret } });
    case "permission":
      return enter("pending", { brief: { action: "revise", failure } });
    default:
      return enter("pending");
  }
}
