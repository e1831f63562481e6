import { formatTime } from "../../core/time.ts";
import { Courier, SHORT_WAIT_MS } from "../../outbox/courier.ts";
import { isObsolete } from "../../outbox/drain-lane.ts";
import { listDueReminders } from "../../outbox/gate-notices.ts";
import { type Delivery, newDelivery } from "../../outbox/notice.ts";
import { isSelected, listDeliveries, type Selection, UNSENT } from "../../outbox/outbox-queries.ts";
import { reviveNotices } from "../../outbox/revive-notices.ts";
import type { Router } from "../../outbox/router.ts";
import { findQuietEnd } from "../../outbox/silence.ts";
import type { Session } from "../session.ts";
import { drainOf } from "./notify.ts";

export interface DrainOrder extends Selection {
  /** Failed notices are tried afresh. */
  retry?: boolean;
  /** How far off a retry may be for the drain to stay for it. */
  wait?: number;
}

/** Sends the selected notices. Returns those that it dealt with, then those that are left. */
export async function drainOutbox(session: Session, router: Router, order: DrainOrder): Promise<Delivery[]> {
  const { journal } = session;
  if (order.retry) reviveNotices(journal, order);

  const ended: Delivery[] = [];
  const onOutcome = (delivery: Delivery): void => {
    if (!UNSENT.includes(delivery.state)) ended.push(delivery);
  };
  const courier = new Courier({ ...drainOf(session, router), selection: order, onOutcome });
  await courier.finish({ waitMs: order.wait ?? SHORT_WAIT_MS });
  return [...ended, ...(await explainDelays(router, listDeliveries(journal, UNSENT, order)))];
}

/** What a drain would send. It writes nothing. */
export function rehearseDrain({ journal }: Session, router: Router, order: DrainOrder): Promise<Delivery[]> {
  const now = Date.now();
  const queued = listDeliveries(journal, order.retry ? [...UNSENT, "failed"] : UNSENT, order);
  const reminders = listDueReminders(journal, now).filter(({ notice }) => isSelected(notice, order));
  const due = [...queued, ...reminders.map((reminder) => newDelivery(reminder, now))];
  return explainDelays(
    router,
    due.filter((delivery) => !isObsolete(journal, delivery)),
  );
}

function explainDelays(router: Router, deliveries: Delivery[]): Promise<Delivery[]> {
  return Promise.all(
    deliveries.map(async (delivery) => {
      const route = await router.findFor(delivery);
      if ("fix" in route) return { ...delivery, reason: `${route.message} ${route.fix}` };
      const quietEnd = findQuietEnd(route, Date.now());
      if (quietEnd === undefined) return delivery;
      return { ...delivery, reason: `The sink "${route.name}" is quiet until ${formatTime(quietEnd)}` };
    }),
  );
}
