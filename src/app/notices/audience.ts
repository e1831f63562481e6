import type { Config } from "../../config/config-schema.ts";
import type { Audience, Destination, Origin } from "../../outbox/notice.ts";
import { destinationOfCommand } from "../../outbox/router.ts";

export interface Listeners {
  origin?: Origin;
  /** Each is `SINK` or `SINK:TARGET`. Absent: the config's. */
  notify?: string[];
  notifyCommand?: string;
}

/** The originating conversation and the named sinks. With no origin, a `--notify-command` hears too. */
export function audienceOf(
  config: Config,
  { origin, notify = config.notify, notifyCommand }: Listeners,
): Audience {
  const first = origin ?? (notifyCommand === undefined ? undefined : destinationOfCommand(notifyCommand));
  const named = (notify ?? []).map(destinationOfName);
  return {
    destinations: first === undefined ? named : [first, ...named],
    progressEveryMs: config.progressEvery,
  };
}

function destinationOfName(name: string): Destination {
  const [channel = "", ...rest] = name.split(":");
  return rest.length === 0 ? { channel } : { channel, target: rest.join(":") };
}
