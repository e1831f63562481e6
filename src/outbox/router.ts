import type { SinkConfig } from "../config/sink-schema.ts";
import { digestOf } from "../core/digest.ts";
import { SECOND } from "../core/duration.ts";
import { InputError, type Problem } from "../core/errors.ts";
import { createMask, type Environment, type Mask } from "../core/secrets.ts";
import type { Delivery, Destination, Notice } from "./notice.ts";
import type { Silence } from "./silence.ts";
import type { Pace, Sink } from "./sink.ts";
import { createSink } from "./sinks/create-sink.ts";

export interface Route extends Silence {
  name: string;
  sink: Sink;
  pace?: Pace;
  timeoutMs: number;
  /** A command sink's script. */
  command?: string;
}

export type Sinks = Record<string, SinkConfig>;

export interface RouterSettings {
  sinks: Sinks;
  /** The sinks of a notice's scope, which go over those above, or why they cannot be read. */
  sinksOf?(scope: string): Promise<{ sinks: Sinks } | Problem>;
  /** Why a notice may not leave yet, if it may not. */
  findHold?(notice: Notice): Promise<Problem | undefined>;
  /** `--notify-command`. It takes its own notices and, in place of any sink, the replies to chat messages. */
  command?: string;
  environment: Environment;
  /** Where commands run. */
  folder: string;
}

const TIMEOUT_MS = 15 * SECOND;
const COMMAND_CHANNEL = "notify-command-";

/** Where a `--notify-command` hears of work that has no origin. The command itself stays out of the journal. */
export function destinationOfCommand(command: string): Destination {
  return { channel: COMMAND_CHANNEL + digestOf([command], 8) };
}

/** Finds the sink for a destination, at the time of sending, so that mending the config frees what waits. */
export class Router {
  readonly mask: Mask;
  readonly #settings: RouterSettings;
  readonly #lent = new Map<string, Route>();

  constructor(settings: RouterSettings) {
    this.#settings = settings;
    this.mask = createMask(settings.environment);
  }

  /** Adds a sink that lives in this process. It goes over a configured one of the same name. */
  lend(name: string, sink: Sink): void {
    this.#lent.set(name, { name, sink, timeoutMs: TIMEOUT_MS });
  }

  async findFor({ notice, to, state }: Delivery): Promise<Route | Problem> {
    const hold = state === "sent" ? undefined : await this.#settings.findHold?.(notice);
    if (hold !== undefined) return hold;
    const own = this.#commandFor(to) ? undefined : await this.#settings.sinksOf?.(notice.scope);
    return own !== undefined && "fix" in own ? own : this.find(to, own?.sinks);
  }

  find(to: Destination, ownSinks: Sinks = {}): Route | Problem {
    const lent = this.#lent.get(to.channel);
    if (lent !== undefined) return lent;
    const match = this.#match(to, { ...this.#settings.sinks, ...ownSinks });
    if (!Array.isArray(match)) return match;
    const [name, config] = match;
    const sink = createSink(config, this.#settings.environment, this.#settings.folder);
    const obstacle = sink.findObstacle(to);
    if (obstacle !== undefined) {
      const fix = "Set it; docs/notifications.md says what each sink needs.";
      return { message: `The sink "${name}" cannot send: ${obstacle}.`, fix };
    }
    const own = sink.paceOf(to);
    const everyMs = config.every ?? own?.everyMs;
    const pace =
      everyMs === undefined
        ? undefined
        : { key: `${name} ${own?.key ?? ""}`, everyMs, burst: own?.burst ?? 1 };
    const { muted, dryRun, quietHours, timeout = TIMEOUT_MS } = config;
    const command = config.type === "command" ? config.command : undefined;
    return { name, sink, pace, timeoutMs: timeout, muted, dryRun, quietHours, command };
  }

  /** Fails closed: call it before taking work whose news could reach nobody. */
  require(to: Destination, ownSinks?: Sinks): void {
    const route = this.find(to, ownSinks);
    if ("fix" in route) throw new InputError(route);
  }

  #commandFor({ channel, messageId }: Destination): string | undefined {
    const { command } = this.#settings;
    if (command === undefined) return undefined;
    return messageId !== undefined || channel === destinationOfCommand(command).channel ? command : undefined;
  }

  #match(to: Destination, sinks: Sinks): [string, SinkConfig] | Problem {
    const { channel, account } = to;
    const command = this.#commandFor(to);
    if (command !== undefined) return ["--notify-command", { type: "command", command }];
    if (channel.startsWith(COMMAND_CHANNEL)) {
      return {
        message: "It is for a --notify-command.",
        fix: "Pass the same one to `pawl outbox drain --scope SCOPE`.",
      };
    }

    const [match, rival] = listCandidates(sinks, channel, account);
    if (rival !== undefined) {
      const fix = "Use a sink's name as the channel, or give each sink an `account`.";
      return { message: `More than one sink is for the channel "${channel}".`, fix };
    }
    if (match !== undefined) return match;

    const known = Object.keys(sinks).join(", ") || "none yet";
    return {
      message: `No sink is for the channel "${channel}"${account === undefined ? "" : ` and the account "${account}"`}.`,
      fix: `Add one under \`sinks\` in .pawl/config.yaml (it has: ${known}), or pass --notify-command.`,
    };
  }
}

/** By name before type, and the account's own before those that are for any account. */
function listCandidates(sinks: Sinks, channel: string, account: string | undefined): [string, SinkConfig][] {
  const all = Object.entries(sinks);
  const named = all.filter(([name]) => name === channel);
  const candidates = [...named, ...all.filter(([name, { type }]) => name !== channel && type === channel)];
  if (account === undefined) return named.length > 0 ? named : candidates;

  const own = candidates.filter(([, sink]) => sink.account === account);
  const open = candidates.filter(([, sink]) => sink.account === undefined);
  if (own.length > 0) return own;
  return open[0]?.[0] === channel ? open.slice(0, 1) : open;
}
