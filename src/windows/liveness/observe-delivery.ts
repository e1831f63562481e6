import { readRecords } from "../../engine/store/run-queries.ts";
import type { Journal } from "../../journal/journal.ts";
import { type Delivery, type Destination, describeDestination, laneOf } from "../../outbox/notice.ts";
import type { Router } from "../../outbox/router.ts";
import { describeSuppression } from "../../outbox/silence.ts";

const LATEST_TRY = `SELECT record FROM notices WHERE state IN ('sent', 'failed', 'pending', 'sending') AND lane = ?
                    AND record ->> 'tries' > 0 ORDER BY seq DESC LIMIT 1`;

/** Why one of these cannot be reached: it has no sink that can send, or the outbox's latest try there failed. */
export function findDeliveryObstacle(
  journal: Journal,
  router: Router,
  destinations: Destination[],
): string | undefined {
  for (const to of destinations) {
    const route = router.find(to);
    if ("fix" in route) return route.message;
    const suppression = describeSuppression(route);
    if (suppression !== undefined) return `The sink "${route.name}" ${suppression}.`;
    const reason = readRecords<Delivery>(journal, LATEST_TRY, laneOf(to))[0]?.reason;
    if (reason !== undefined)
      return `The latest notice to ${describeDestination(to)} was not delivered: ${reason}.`;
  }
  return undefined;
}
