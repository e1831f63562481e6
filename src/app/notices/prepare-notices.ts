import type { Listener } from "../../engine/run-log.ts";
import type { Host } from "../host.ts";
import type { RunOptions } from "../options.ts";
import type { Cleared } from "../preflight/preflight.ts";
import type { Session } from "../session.ts";

/** Runs the engine, with the `onWrite` that queues its notices, and delivers them meanwhile. */
type WithNotices = (run: (onWrite?: Listener) => Promise<void>) => Promise<void>;

/** Refuses a sink that cannot send, before any work is done. A run that tells nobody loads no sink. */
export async function prepareNotices(
  session: Session,
  host: Host,
  { run, source, choices: { config } }: Cleared,
  { notify: named = config.notify ?? [], notifyCommand }: RunOptions,
): Promise<WithNotices> {
  const lent = Object.entries(host.sinks ?? {});
  const notify = [...new Set([...named, ...lent.map(([name]) => name)])];
  if (notify.length === 0 && notifyCommand === undefined) return (work) => work();

  const { audienceOf, deliverDuring, openRouter } = await import("./notify.ts");
  const { announce, noticeOfRunEvent } = await import("./run-notices.ts");
  const router = openRouter(session, config, notifyCommand);
  for (const [name, sink] of lent) router.lend(name, sink);
  const audience = audienceOf(config, { notify, notifyCommand });
  for (const to of audience.destinations) router.require(to);

  const topic = { scope: `run:${run}`, subject: source };
  return (work) => {
    const onWrite = announce(session.journal, audience, (stored) => noticeOfRunEvent(topic, stored));
    return deliverDuring(session, router, host, () => work(onWrite), [topic.scope]);
  };
}
