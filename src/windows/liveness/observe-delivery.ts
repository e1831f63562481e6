import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import { type Delivery, type Destination, describeDestination, laneOf } from "../../outbox/notice.ts";
import type { Router } from "../../outbox/router.ts";
import { describeSuppression } from "../../outbox/silence.ts";

const LATEST_TRY = `SELECT record FROM notices WHERE state IN ('sent', 'failed', 'pending', 'sending') AND lane = ?
                    AND record ->> 'tries' > 0 ORDER BY seq DESC LIMIT 1`;

/** Why none of these can be reached. As for a report, one working sink is enough. */
export function findDeliveryObstacle(
  journal: Journal,
  router: Router,
  destinations: Destination[],
): string | undefined {
  const obstacles = destinations.map((to) => findObstacle(journal, router, to));
  return obstacles.includes(undefined) ? undefined : obstacles.join(" ");
}

/** It has no sink that can send, or the outbox's latest try there failed. */
function findObstacle(journal: Journal, router: Router, to: Destination): string | undefined {
  const route = router.find(to);
  if ("fix" in route) return route.message;
  const suppression = describeSuppression(route);
  if (suppression !== undefined) return `The sink "${route.name}" ${suppression}.`;
  const reason = readRecords<Delivery>(journal, LATEST_TRY, laneOf(to))[0]?.reason;
  return reason && `The latest notice to ${describeDestination(to)} was not delivered: ${reason}.`;
}
