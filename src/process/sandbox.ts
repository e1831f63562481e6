import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findProgram } from "./find-program.ts";

/** What a sandboxed command may touch. Everything else, /tmp included, is readable and not writable. */
export interface SandboxPlaces {
  writable: string[];
  /** Folders that appear empty. */
  hidden: string[];
  /** Exceptions inside a writable or hidden folder. */
  readOnly?: string[];
}

const PROBE_TIMEOUT_MS = 20_000;
const RESTORE_SIGNALS = "--default-signal=TERM,INT";

let available: Promise<boolean> | undefined;
let restoresSignals: boolean | undefined;

/** Whether bubblewrap really works here. Many containers have the program and forbid what it does. */
export function sandboxAvailable(): Promise<boolean> {
  available ??= probe(bubblewrap(["true"], { writable: [], hidden: [] }));
  return available;
}

/** Whether a command that tries out a sandbox succeeds. */
export function probe([program = "", ...args]: string[]): Promise<boolean> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { timeout: PROBE_TIMEOUT_MS }, (error) => resolve(error === null));
    child.stdin?.end();
  });
}

/**
 * Wraps a command in bubblewrap, with the network and the package stores usable. The command stays in the
 * caller's process group and outlives the caller. It sees only its own processes, under ids of their own.
 * The caller points TMPDIR at a writable place.
 */
export function sandboxed(argv: string[], places: SandboxPlaces): string[] {
  const withStores = { ...places, writable: [...packageStores(), ...places.writable] };
  restoresSignals ??= spawnSync("env", [RESTORE_SIGNALS, "true"], { stdio: "ignore" }).status === 0;
  if (!restoresSignals) return bubblewrap(argv, withStores);
  // A signal to the group would end bubblewrap at once, and the job would look over while the command
  // is still saving its state. So bubblewrap ignores the signal, and the command gets it back.
  const command = bubblewrap(["env", RESTORE_SIGNALS, ...argv], withStores);
  return ["sh", "-c", 'trap "" TERM INT; exec "$@"', "sh", ...command];
}

function bubblewrap(argv: string[], { writable, hidden, readOnly = [] }: SandboxPlaces): string[] {
  const mounts = [
    ...existing(writable).map((path) => ({ path, args: ["--bind", path, path] })),
    ...existing(readOnly).map((path) => ({ path, args: ["--ro-bind", path, path] })),
    ...existing(hidden).map((path) => ({ path, args: ["--tmpfs", path] })),
  ];
  // Outer folders are mounted first, so the rule for the innermost one wins.
  mounts.sort((left, right) => left.path.length - right.path.length);
  return [
    findProgram("bwrap") ?? "bwrap",
    ...["--ro-bind", "/", "/", "--dev", "/dev"],
    // Its own process table keeps a careless `pkill node` away from the runner.
    ...["--unshare-pid", "--proc", "/proc"],
    // Root would otherwise keep the power to undo the mounts.
    ...["--cap-drop", "ALL"],
    ...mounts.flatMap((mount) => mount.args),
    "--",
    ...argv,
  ];
}

/** Bubblewrap cannot mount on a missing path, nor on a symbolic link. */
function existing(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))];
}

/** The folder that an environment variable names, else its usual place in the home folder. */
export function userFolder(variable: string, usualPlace: string): string {
  return process.env[variable] || join(homedir(), usualPlace);
}

/** Creates folders that a sandboxed program could not create for itself, and returns those that exist. */
export function ensureFolders(folders: string[]): string[] {
  return folders.filter((folder) => {
    try {
      mkdirSync(folder, { recursive: true });
      return true;
    } catch {
      // A home folder that is read-only is no worse inside the sandbox than outside it.
      return false;
    }
  });
}

/** The caches of the installed package managers. Folders of programs on PATH stay read-only. */
export function packageStores(): string[] {
  const onMac = process.platform === "darwin";
  const data = onMac ? join(homedir(), "Library") : userFolder("XDG_DATA_HOME", ".local/share");
  const cargo = userFolder("CARGO_HOME", ".cargo");
  const stores: Record<string, string[]> = {
    npm: [userFolder("npm_config_cache", ".npm")],
    pnpm: [process.env.npm_config_store_dir || join(process.env.PNPM_HOME || join(data, "pnpm"), "store")],
    yarn: [userFolder("YARN_GLOBAL_FOLDER", ".yarn/berry")],
    bun: [join(userFolder("BUN_INSTALL", ".bun"), "install/cache")],
    uv: [userFolder("UV_CACHE_DIR", ".cache/uv")],
    cargo: [join(cargo, "registry"), join(cargo, "git")],
    go: [process.env.GOMODCACHE || join(userFolder("GOPATH", "go"), "pkg")],
    mvn: [join(homedir(), ".m2/repository")],
    gradle: [userFolder("GRADLE_USER_HOME", ".gradle")],
  };
  const installed = Object.entries(stores).filter(([program]) => findProgram(program) !== undefined);
  const cache = userFolder("XDG_CACHE_HOME", onMac ? "Library/Caches" : ".cache");
  return ensureFolders([cache, ...installed.flatMap(([, folders]) => folders)]);
}
