import type { Config } from "../../config/config-schema.ts";
import { Router, type RouterSettings } from "../../outbox/router.ts";
import { createLogSink, LOG_CHANNEL } from "../../windows/window-log.ts";
import type { Session } from "../session.ts";

/** The config's sinks, and the log that each window has. */
export function createRouter(
  { place, places }: Session,
  { sinks = {} }: Config,
  settings: Pick<RouterSettings, "sinksOf" | "findHold" | "command">,
): Router {
  const router = new Router({ ...settings, sinks, environment: process.env, folder: place.root });
  router.lend(LOG_CHANNEL, createLogSink(places));
  return router;
}
