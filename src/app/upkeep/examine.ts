import { existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeConfinement } from "../../agents/confinement.ts";
import { loadConfig } from "../../config/load-config.ts";
import { CONFIG_FILE, runLockFile } from "../../config/places.ts";
import { describeCheck } from "../../core/contract.ts";
import { formatDuration, MINUTE } from "../../core/duration.ts";
import { count } from "../../core/text.ts";
import { listRuns } from "../../engine/store/run-queries.ts";
import { gitDirOf } from "../../git/checkouts.ts";
import { branchRef } from "../../git/refs.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { isLocked } from "../../journal/lock.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { isDamage } from "../damaged-journal.ts";
import { examineLoops } from "../loops/examine-loops.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { confirmGit, findUsersBranch } from "../preflight/choose-target.ts";
import { vetBudget } from "../preflight/vet-budget.ts";
import { examineProjects } from "../projects/examine-projects.ts";
import { examineKnownQueues } from "../queues/examine-queues.ts";
import { examineScheduler } from "../scheduler/examine-scheduler.ts";
import type { Session } from "../session.ts";
import { examineEnforcement } from "../windows/examine-enforcement.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import { surveyWorkers } from "../workers/survey-workers.ts";
import { asProblems, type Finding, type Observation } from "./finding.ts";
import { verifyJournalOf } from "./verify-session.ts";

type Examination = (session: Session, repository: Repository, earlier: Finding[]) => Promise<Observation[]>;

const GIGABYTE = 1024 ** 3;
const STALE_LOCK_MS = MINUTE;

const EXAMINATIONS: Record<string, Examination> = {
  async git(_session, repository) {
    const version = await confirmGit(repository);
    if (Object.keys(repository.fallbackIdentity).length === 0)
      return [{ status: "ok", message: `version ${version}` }];
    return [
      {
        status: "warning",
        message: "Git does not know who you are, so commits will be by Pawl.",
        fix: "Set user.name and user.email.",
      },
    ];
  },

  async config(_session, repository) {
    const { checks } = await chooseChecks(repository, await loadConfig(repository.root), undefined);
    if (checks.length > 0)
      return [{ status: "ok", message: `checks: ${checks.map(describeCheck).join("; ")}` }];
    return [
      {
        status: "warning",
        message: "No test command was found.",
        fix: `Set \`checks\` in ${CONFIG_FILE}, or pass --check.`,
      },
    ];
  },

  async agents(_session, repository) {
    // A broken config is reported above.
    const config = await loadConfig(repository.root).catch(() => ({}));
    const { all, confinements } = await chooseCrew(repository, config, {}, []);
    vetBudget(config, all);
    return [...confinements].map(([name, confinement]) => {
      const message = `${name}; confinement: ${describeConfinement(confinement)}`;
      return confinement === "restricted"
        ? { status: "warning", message, fix: "Install bubblewrap." }
        : { status: "ok", message };
    });
  },

  async workers(session) {
    const { workers = [], workersNote } = (await surveyWorkers(session, undefined)) ?? {};
    if (workersNote !== undefined) return [{ status: "warning", message: workersNote }];
    return workers.map(({ name, jobs }) => ({ status: "ok", message: `${name}; jobs: ${jobs}` }));
  },

  queues: examineKnownQueues,
  projects: async (session) => examineProjects(session),
  enforcement: examineEnforcement,
  loops: examineLoops,
  scheduler: async (session) => examineScheduler(session, Date.now()),

  async disk({ places }) {
    return [places.state, places.workspaces].map((folder) => {
      const free = freeBytesAt(folder);
      const message = `${(free / GIGABYTE).toFixed(1)} GB free for ${folder}`;
      if (free >= GIGABYTE) return { status: "ok", message };
      return {
        status: free < GIGABYTE / 10 ? "problem" : "warning",
        message,
        fix: "Run `pawl gc`, or free some space.",
      };
    });
  },

  async locks(_session, repository) {
    const branch = await findUsersBranch(repository);
    const files = [join(gitDirOf(repository.root), "index"), join(gitDirOf(repository.root), "HEAD")];
    const shared = ["packed-refs", "config", branchRef(branch ?? "")].map((name) =>
      join(repository.commonDir, name),
    );
    const stale = [...files, ...shared].flatMap((file) => describeStaleLock(`${file}.lock`));
    return stale.length === 0 ? [{ status: "ok", message: "none is stale" }] : stale;
  },

  async journal(session) {
    const { events, problems } = verifyJournalOf(session);
    const fix =
      "Run `pawl journal rebuild`. If that does not help, move the journal aside: commits still say which tasks are done.";
    if (problems.length > 0) return problems.map((message) => ({ status: "problem", message, fix }));
    return [{ status: "ok", message: `${count(events, "event")}, intact` }, ...describeDeadRunners(session)];
  },
};

/** Looks at everything that a run depends on. One broken part does not hide the others. */
export async function examine(session: Session): Promise<Finding[]> {
  const repository = await openRepository(session.place);
  const findings: Finding[] = [];
  for (const [topic, examination] of Object.entries(EXAMINATIONS)) {
    const found = await examination(session, repository, findings).catch(
      topic === "journal" ? asProblems : unlessDamagedJournal,
    );
    findings.push(...found.map((finding) => ({ topic, ...finding })));
  }
  return findings;
}

/** A damaged journal has a finding of its own, which every topic that reads it would only repeat. */
function unlessDamagedJournal(error: unknown): Observation[] {
  return isDamage(error) ? [] : asProblems(error);
}

function freeBytesAt(path: string): number {
  if (!existsSync(path)) return freeBytesAt(dirname(path));
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

function describeStaleLock(file: string): Observation[] {
  const ageMs = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (ageMs < STALE_LOCK_MS) return [];
  return [
    {
      status: "problem",
      message: `${file} is ${formatDuration(ageMs)} old.`,
      fix: "If no git command is running, delete it.",
    },
  ];
}

/** A queue's dead worker has a finding of its own. */
function describeDeadRunners({ journal, places }: Session): Observation[] {
  return listRuns(journal)
    .filter(({ id, ending }) => ending === undefined && !isLocked(runLockFile(places, id)))
    .filter(({ id }) => readQueueTaskOfRun(journal, id) === undefined)
    .map(({ id, source }) => ({
      status: "warning",
      message: `The runner of ${id} died.`,
      fix: `Run ${source} again, or \`pawl cancel ${id}\`.`,
    }));
}
