import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";

/** A pid alone may be reused; with its start time it names one process. */
export interface ProcessIdentity {
  pid: number;
  /** Comparable with other start times of the same boot. */
  started: number;
  boot: string;
}

export interface ProcessFacts {
  parent: number;
  started: number;
}

interface ProcessTable {
  boot(): string;
  /** Undefined for a process that has ended. */
  facts(pid: number): ProcessFacts | undefined;
  /** This user's processes that started at or after the given time. */
  listSince(started: number): number[];
  /** Empty when it cannot be read. */
  environment(pid: number): string;
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    // The process ended, or is not ours to read.
    return "";
  }
}

// Keyed by pid. The inode changes when a pid is reused, so each process's start is read once.
let knownStarts = new Map<string, { inode: number; started: number }>();

const linux: ProcessTable = {
  boot: () => readProc("sys/kernel/random/boot_id").trim(),
  facts(pid) {
    const stat = readProc(`${pid}/stat`);
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (stat === "" || fields[0] === "Z") return undefined;
    return { parent: Number(fields[1]), started: Number(fields[19]) };
  },
  listSince(since) {
    const starts: typeof knownStarts = new Map();
    const user = process.getuid?.();
    for (const name of readdirSync("/proc")) {
      const folder = Number(name) > 0 ? statSync(`/proc/${name}`, { throwIfNoEntry: false }) : undefined;
      if (folder === undefined || folder.uid !== user) continue;
      const known = knownStarts.get(name);
      const started = known?.inode === folder.ino ? known.started : linux.facts(Number(name))?.started;
      if (started !== undefined) starts.set(name, { inode: folder.ino, started });
    }
    knownStarts = starts;
    return [...starts].filter(([, { started }]) => started >= since).map(([name]) => Number(name));
  },
  environment: (pid) => readProc(`${pid}/environ`),
};

function ps(...args: string[]): string {
  return spawnSync("ps", args, { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } }).stdout;
}

function readPsRows(...selection: string[]): (ProcessFacts & { pid: number })[] {
  const rows = ps(...selection, "-o", "pid=,ppid=,state=,lstart=").matchAll(/(\d+) +(\d+) +[^Z\s]\S* +(.+)/g);
  return [...rows].map(([, pid, parent, started = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: Date.parse(started),
  }));
}

const macos: ProcessTable = {
  // Start times are dates here, so they already differ from boot to boot.
  boot: () => "",
  facts: (pid) => readPsRows("-p", String(pid))[0],
  listSince: (since) =>
    readPsRows("-U", String(process.getuid?.()))
      .filter(({ started }) => started >= since)
      .map(({ pid }) => pid),
  environment: (pid) => ps("-Eww", "-o", "command=", "-p", String(pid)),
};

export const processTable: ProcessTable = process.platform === "linux" ? linux : macos;

export function identify(pid: number): ProcessIdentity {
  return { pid, started: processTable.facts(pid)?.started ?? 0, boot: processTable.boot() };
}

export function isAlive({ pid, started, boot }: ProcessIdentity): boolean {
  return processTable.facts(pid)?.started === started && processTable.boot() === boot;
}
