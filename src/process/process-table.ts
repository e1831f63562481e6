import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";

/** A pid alone may be reused; with its start time it names one process. */
export interface ProcessIdentity {
  pid: number;
  /** Comparable with other start times of the same boot. */
  started: number;
  boot: string;
}

interface ProcessFacts {
  parent: number;
  started: number;
  session?: number;
}

interface ProcessTable {
  boot(): string;
  /** Undefined for a process that has ended. */
  facts(pid: number): ProcessFacts | undefined;
  /**
   * This user's processes that started at or after the given time. It may leave out those in an older
   * session, as every job starts a session of its own and no process can join an older one.
   */
  listSince(started: number): number[];
  /** Empty when it cannot be read. */
  environment(pid: number): string;
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process ended, or is not ours to read.
    return "";
  }
}

interface Sighting extends ProcessFacts {
  inode: number;
}

// The kernel cannot go through all its pids in this time, so one that is still there is the same process.
const TOO_SOON_FOR_REUSE_MS = 200;

let lastScan = { at: Number.NEGATIVE_INFINITY, sightings: new Map<number, Sighting>() };

/** The inode changes when a pid is reused, so each process's start is read once. */
function sight(pid: number, earlier: Sighting | undefined): Sighting | undefined {
  const folder = statSync(`/proc/${pid}`, { throwIfNoEntry: false });
  if (folder === undefined || folder.uid !== process.getuid?.()) return undefined;
  if (folder.ino === earlier?.inode) return earlier;
  const facts = linux.facts(pid);
  return facts && { ...facts, inode: folder.ino };
}

const linux: ProcessTable = {
  boot: () => readProc("sys/kernel/random/boot_id").trim(),
  facts(pid) {
    const stat = readProc(`${pid}/stat`);
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (stat === "" || fields[0] === "Z") return undefined;
    return { parent: Number(fields[1]), session: Number(fields[3]), started: Number(fields[19]) };
  },
  listSince(since) {
    const scan: typeof lastScan = { at: performance.now(), sightings: new Map() };
    const isRecent = scan.at - lastScan.at < TOO_SOON_FOR_REUSE_MS;
    for (const pid of readdirSync("/proc").map(Number).filter(Boolean)) {
      const earlier = lastScan.sightings.get(pid);
      const sighting = isRecent && earlier !== undefined ? earlier : sight(pid, earlier);
      if (sighting !== undefined) scan.sightings.set(pid, sighting);
    }
    lastScan = scan;
    const isYoung = ({ started, session = 0 }: Sighting): boolean =>
      started >= since && (scan.sightings.get(session)?.started ?? since) >= since;
    return [...scan.sightings].filter(([, sighting]) => isYoung(sighting)).map(([pid]) => pid);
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
