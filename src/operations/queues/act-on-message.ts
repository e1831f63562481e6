import type { Host } from "../../app/host.ts";
import { clearQueue, refuseUnchecked } from "../../app/queues/clear-queue.ts";
import { openQueue } from "../../app/queues/open-queue.ts";
import { requireRoute, withDelivery } from "../../app/queues/queue-notices.ts";
import { mergeTickFlags } from "../../app/queues/tick-flags.ts";
import type { Session } from "../../app/session.ts";
import { InputError } from "../../core/errors.ts";
import { requireOperator } from "../../gates/operator.ts";
import { openRepository } from "../../git/repository.ts";
import { addTask, type NewTask, type Receipt } from "../../queues/add-task.ts";
import { isStartable } from "../../queues/queue-task.ts";
import type { Classification } from "../../queues/routing/classify-message.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { takeAmendment, takeReplacement } from "../../queues/take-request.ts";
import { viewQueueTask } from "../views/queue-task-view.ts";
import { SHOWN, viewStatus } from "./inspect-queue.ts";
import { type RouteOptions, readOrigin, readRequest, requireOrigin } from "./queue-options.ts";
import { readTickFlags, reportTick } from "./report-tick.ts";
import type { RoutingView } from "./routing-view.ts";

type Action = "enqueued" | "amended" | "executed" | "continued";

/** Does what a classified message asks. Nothing is written until every refusal has had its chance. */
export async function actOnMessage(
  session: Session,
  input: RouteOptions,
  reading: Classification,
  host: Host,
): Promise<RoutingView> {
  const queue = await openQueue(session, { ...input, queue: reading.queue ?? input.queue });
  if (reading.intent === "direct") return { queue: queue.name, action: "none" };
  if (reading.intent === "status")
    return { queue: queue.name, action: "reported", status: await viewStatus(session, queue.name, SHOWN) };

  requireOperator(session.places);
  const action = chooseAction(input, reading);
  const origin = input.local ? readOrigin(input) : requireOrigin(input);
  // A message's --check is its task's own, beside the queue's.
  const flags = { ...readTickFlags(input), check: undefined };
  if (origin !== undefined) requireRoute(session, queue, origin, flags, input.notify === true);
  const request = {
    ...readRequest(input, queue),
    title: input.title ?? reading.request,
    origin,
    // Another command may be the one that ticks it.
    flags: mergeTickFlags({}, flags, session.folder),
  };
  // Work under way is not given up for a replacement that cannot start.
  if (action === "executed") {
    const { choices } = await clearQueue(await openRepository(session.place), queue, flags);
    refuseUnchecked(choices, request);
  }
  const journal = session.createJournal();

  return withDelivery(session, queue, flags, host, async () => {
    const receipt = action === "continued" ? undefined : take(session, action, request, input);
    const id = receipt?.task.id;
    // A replacement waits for the lock. An amendment is taken up by the worker that holds it.
    const waits = action === "executed" && receipt?.task.state === "queued";
    const order = { queue: queue.name, flags, task: id, waits };
    const ticked = needsTick(action, receipt)
      ? await reportTick(session, { ...order, interrupt: host.catchInterrupt() }, host)
      : undefined;
    // A repeat that finds its task in a worker's hands has nothing to report.
    const tick = receipt?.isRepeat && ticked?.task === undefined ? undefined : ticked;
    const task = id === undefined ? tick?.task : viewQueueTask(session, findQueueTask(journal, id));
    return { queue: queue.name, action: receipt?.isRepeat ? "repeated" : action, task, tick };
  });
}

function chooseAction(input: RouteOptions, { intent, request, scope }: Classification): Action {
  if (intent !== "enqueue" && !input.confirmExecute)
    throw new InputError({
      message: "This message starts work, and nothing confirms that.",
      fix: "Add --confirm-execute.",
    });
  if (intent === "amend" && input.supersedeActive)
    throw new InputError({
      message: "This message amends the active task.",
      fix: "Drop --supersede-active.",
    });
  if (request === "" && intent === "execute") return "continued";
  if (request === "")
    throw new InputError({
      message: "The message names no work.",
      fix: "Put the request after the invocation.",
    });
  if (intent === "amend") return "amended";
  if (scope === "project" && !input.asTask) {
    throw new InputError({
      message:
        "The message asks for a whole project, and one task passing its checks would not complete that.",
      fix: "Run `pawl project intake --name NAME --brief TEXT`, or pass --as-task to queue it as one task.",
    });
  }
  return intent === "enqueue" ? "enqueued" : "executed";
}

/** A repeat adds nothing, but the command that took the message first may have died before its task ended. */
function needsTick(action: Action, receipt: Receipt | undefined): boolean {
  if (action === "enqueued") return false;
  if (!receipt?.isRepeat) return true;
  const { task } = receipt;
  return isStartable(task) && (task.isImmediate === true || task.amendments.length > 0);
}

function take(session: Session, action: Action, request: NewTask, input: RouteOptions): Receipt {
  if (action === "enqueued") return addTask(session.journal, request);
  if (action === "amended") return takeAmendment(session, request);
  return takeReplacement(session, request, input.supersedeActive === true);
}
