import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { digestOf } from "../core/digest.ts";
import { slugOf } from "../core/names.ts";

export const CONFIG_FOLDER = ".pawl";
export const CONFIG_FILE = `${CONFIG_FOLDER}/config.yaml`;

/** Where Pawl keeps what it knows of one repository. */
export interface Places {
  /** Inside the git folder: the journal, locks and transcripts. */
  state: string;
  journal: string;
  /** Outside the repository, where test runners do not look. */
  workspaces: string;
  ports: string;
  operator: string;
}

export function placesOf(commonDir: string): Places {
  const { PAWL_HOME, XDG_STATE_HOME } = process.env;
  const home = resolve(PAWL_HOME || join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "pawl"));
  const state = join(commonDir, "pawl");
  return {
    state,
    journal: join(state, "journal.db"),
    get workspaces() {
      return join(
        home,
        "workspaces",
        `${slugOf(basename(dirname(commonDir))).slice(0, 12)}-${digestOf([commonDir], 8)}`,
      );
    },
    ports: join(home, "ports"),
    operator: join(home, "operator"),
  };
}

export function runFolder({ state }: Places, run: string): string {
  return join(state, "runs", run);
}

export function lockFile({ state }: Places, name: string): string {
  return join(state, "locks", name);
}

export function runLockFile(places: Places, run: string): string {
  return lockFile(places, `run-${run}`);
}

export function landingLockFile(places: Places, branch: string): string {
  return lockFile(places, `landing-${digestOf([branch])}`);
}

export function queueFolder({ state }: Places, queue: string): string {
  return join(state, "queues", queue);
}

export function queueLockFile(places: Places, queue: string): string {
  return lockFile(places, `queue-${digestOf([queue])}`);
}
