import { traitsOf } from "../../agents/registry.ts";
import type { Config } from "../../config/config-schema.ts";
import { CONFIG_FOLDER } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { MINUTE, SECOND } from "../../core/duration.ts";
import type { LocalOptions } from "../../engine/local/local-executor.ts";
import type { RunSettings } from "../../engine/run-context.ts";
import type { Operator } from "../../gates/operator.ts";
import type { PullWish } from "../../pulls/pull.ts";
import type { Host } from "../host.ts";
import type { Crew } from "../preflight/choose-agents.ts";
import type { ProjectCommands } from "../preflight/choose-checks.ts";
import { chooseConfirmations } from "../preflight/choose-confirmations.ts";
import { protectPaths } from "./protect-paths.ts";
import { listWithheld } from "./withheld-variables.ts";

export const DEFAULT_JOBS = 4;

/** For work that starts no agent. */
export const NO_CREW: Crew = {
  agent: { name: "command" },
  fallbacks: [],
  review: undefined,
  all: [],
  confinements: new Map(),
};

/** What preflight has settled. The parts that are absent do not apply. */
export interface Choices {
  config: Config;
  crew: Crew;
  commands?: ProjectCommands;
  copies?: string[];
  documents?: Map<string, Buffer>;
  /** The plan's path, when it lies in the repository. */
  planPath?: string;
  background?: string;
  laterChecks?: RunSettings["laterChecks"];
  holds?: boolean;
  /** Asks for a pull request. */
  pull?: PullWish;
  /** See `Policy`. */
  endsOnRefusal?: boolean;
  /** Whether sensitive actions and checks that lack a permission open gates, unless the config says. */
  confirmsActions?: boolean;
}

export function localSettingsOf({
  config,
  crew,
  commands,
  copies = [],
  documents = new Map(),
  planPath,
}: Choices): LocalOptions["settings"] {
  return {
    jobs: config.jobs ?? DEFAULT_JOBS,
    limits: {
      idleMs: config.idleTimeout ?? 15 * MINUTE,
      wallMs: config.timeout ?? 60 * MINUTE,
      graceMs: config.grace ?? 30 * SECOND,
      checkMs: config.checkTimeout ?? 20 * MINUTE,
    },
    setup: config.setup === undefined ? undefined : { command: config.setup },
    projectFolder: commands?.projectFolder,
    copies,
    documents,
    reserved: planPath === undefined ? [CONFIG_FOLDER] : [CONFIG_FOLDER, planPath],
    confinements: crew.confinements,
    confinesChecks: config.confine === "all",
    withheld: listWithheld(config, crew.all),
    prices: config.prices ?? {},
  };
}

export function runSettingsOf(
  choices: Choices,
  operator: Operator,
  { confirm }: Pick<Host, "confirm">,
): RunSettings {
  const { config, crew, commands, copies, background = "", holds = false } = choices;
  return {
    policy: {
      jobs: config.jobs ?? DEFAULT_JOBS,
      agent: crew.agent,
      fallbacks: crew.fallbacks,
      // A worker has slots of its own, and sees to this itself.
      folderBoundAgents: (crew.link === undefined ? crew.all : [])
        .filter((agent) => !traitsOf(agent).resumesInOtherFolder)
        .map(({ name }) => name),
      budget: config.budget ?? {},
      holds,
      endsOnRefusal: choices.endsOnRefusal,
      waitsForGates: confirm !== undefined,
      operator: operator.fingerprint,
    },
    background,
    checks: commands?.checks ?? [],
    laterChecks: choices.laterChecks,
    environmentKey: digestOf([config.setup, commands?.projectFolder, copies, config.confine === "all"]),
    review: crew.review,
    guards: config.protect?.length ? [protectPaths(config.protect)] : [],
    confirms: chooseConfirmations(config, choices.confirmsActions),
    shouldDropRedCheck:
      confirm &&
      ((check) =>
        confirm(`\`${check}\` already fails. Nothing lands until it passes. Drop it for this run?`)),
  };
}
