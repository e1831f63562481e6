import { join } from "node:path";
import type { Config } from "../../config/config-schema.ts";
import { SECOND } from "../../core/duration.ts";
import { messageOf } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { Courier, SHORT_WAIT_MS } from "../../outbox/courier.ts";
import type { Drain } from "../../outbox/drain-lane.ts";
import { describeDestination } from "../../outbox/notice.ts";
import { countUnsent } from "../../outbox/outbox-queries.ts";
import type { Router } from "../../outbox/router.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { findWindowHold } from "../windows/hold-notice.ts";
import { createRouter } from "./create-router.ts";
import { createSinkFinder } from "./scope-sinks.ts";

export { audienceOf, type Listeners } from "./audience.ts";

// How long the last notices may keep a command from exiting.
const FAREWELL_MS = 30 * SECOND;

/** `router.require(origin)` refuses an origin that cannot be delivered to. `file` is that of `--config`. */
export function openRouter(session: Session, config: Config, notifyCommand?: string, file?: string): Router {
  return createRouter(session, config, {
    sinksOf: createSinkFinder(session, file),
    findHold: (notice) => findWindowHold(session, notice),
    command: notifyCommand,
  });
}

export function drainOf({ journal, places }: Session, router: Router): Drain {
  return {
    journal,
    router,
    lockFolder: join(places.state, "locks"),
    selection: {},
    now: Date.now,
    onOutcome() {},
  };
}

/**
 * Delivers notices while `work` goes on, and those that are left when it ends. Nothing that befalls a notice
 * holds up or fails the work. The session's journal must exist, and stay open throughout. The `scopes` keep
 * a `--notify-command` from being handed the notices of other work.
 */
export async function deliverDuring<T>(
  session: Session,
  router: Router,
  host: Host,
  work: () => Promise<T>,
  scopes: string[],
): Promise<T> {
  const courier = new Courier({
    ...drainOf(session, router),
    selection: { scopes },
    onOutcome({ state, to, reason }) {
      if (state === "failed")
        host.notify(`warning: a notice to ${describeDestination(to)} failed: ${reason}`);
    },
  });
  courier.start();
  try {
    return await work();
  } finally {
    try {
      await courier.finish({ waitMs: SHORT_WAIT_MS, limitMs: FAREWELL_MS });
      const unsent = countUnsent(session.journal, { scopes });
      if (unsent > 0)
        host.notify(`warning: ${count(unsent, "notice")} not sent yet. Run \`pawl outbox drain\`.`);
    } catch (error) {
      host.notify(`warning: notices could not be sent: ${messageOf(error)}`);
    }
  }
}
