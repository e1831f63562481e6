import { resolveAgent } from "../../agents/registry.ts";
import type { Config } from "../../config/config-schema.ts";
import { loadConfig } from "../../config/load-config.ts";
import { InputError } from "../../core/errors.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import type { Destination } from "../../outbox/notice.ts";
import { findMissingProgram } from "../../process/find-missing-program.ts";
import { settleAuthority } from "../../windows/authority-settings.ts";
import type { Duty } from "../../windows/charter/duty.ts";
import type { WindowRecord } from "../../windows/ledger/window.ts";
import type { WindowSite } from "../../windows/site.ts";
import { findWindowRecord } from "../../windows/store/window-queries.ts";
import { logOf } from "../../windows/window-log.ts";
import { audienceOf } from "../notices/audience.ts";
import { createRouter } from "../notices/create-router.ts";
import { overrideConfig } from "../options.ts";
import type { Session } from "../session.ts";
import { readDriver } from "./driver-state.ts";
import { readStart, type WindowStart } from "./window-start.ts";

// Each holds git processes open, so a long-lived session keeps one.
const repositories = new WeakMap<Session, Promise<Repository>>();

export interface OpenSite extends WindowSite {
  start: WindowStart;
  config: Config;
  /** Why the config cannot be read, if it cannot. No configured sink works meanwhile. */
  configFault?: string;
}

/** Wires a window to this machine, with the config as it is now, so that mending it takes effect at the next tick. */
export async function openSite(
  session: Session,
  window: string,
  now: () => number = Date.now,
): Promise<OpenSite> {
  const { places, journal } = session;
  const { root } = session.place;
  const opening = repositories.get(session) ?? openRepository(session.place);
  repositories.set(session, opening);
  const [repository, { config, configFault }] = await Promise.all([opening, readConfig(root)]);
  const start = readStart(places, window, root);

  return {
    window,
    journal,
    places,
    repository,
    now,
    start,
    config,
    configFault,
    settings: settleAuthority(config.windows),
    router: createRouter(session, config, { command: start.options.notifyCommand }),
    destinationsOf: (duty) => chooseDestinations(config, start, findWindowRecord(journal, window), duty),
    readDriver: () => readDriver(places, window, now()),
    findAgentObstacle: () => findAgentObstacle(overrideConfig(config, start.options)),
  };
}

/** The first that names any: the duty, the charter and the flags together, the config. Else the window's log. */
function chooseDestinations(
  config: Config,
  start: WindowStart,
  window: WindowRecord,
  duty?: Duty,
): Destination[] {
  const named = duty?.binding.kind === "report" ? duty.binding.sinks : [];
  if (named.length > 0) return audienceOf(config, { notify: named }).destinations;
  const { notify = [], notifyCommand } = start.options;
  const chosen = [...new Set([...window.charter.settings.sinks, ...notify])];
  const configured = notifyCommand === undefined ? [listSinks(config), start.sinks] : [];
  const names = [chosen, ...configured].find((each) => each.length > 0) ?? [];
  const { destinations } = audienceOf(config, { notify: names, notifyCommand });
  return destinations.length > 0 ? destinations : [logOf(window.id)];
}

/** Those that the config tells of runs or, if it names none, all that it has. */
export function listSinks({ notify, sinks = {} }: Config): string[] {
  return notify ?? Object.keys(sinks);
}

/** A slip in the config must not stop the ticks that would tell of it. */
async function readConfig(root: string): Promise<{ config: Config; configFault?: string }> {
  try {
    return { config: await loadConfig(root) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { config: {}, configFault: error.message };
  }
}

function findAgentObstacle(config: Config): string | undefined {
  // The agent is then on the workers, and a run says so itself if none has it.
  if (config.temporal?.address) return undefined;
  try {
    const { command } = resolveAgent(config.agent);
    const missing = command === undefined ? undefined : findMissingProgram(command);
    return missing && `needs ${missing}, which is missing`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `cannot start (${error.problems[0]?.message.replace(/\.$/, "")})`;
  }
}
