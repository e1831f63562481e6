import { matchPlaces } from "../../config/match-places.ts";
import type { Check } from "../../core/contract.ts";
import { listSome } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { RunSettings } from "../../engine/run-context.ts";
import { runIdOf } from "../../engine/run-names.ts";
import { isUnfinished } from "../../engine/state/run-record.ts";
import { readRun } from "../../engine/store/run-queries.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import { changesOf } from "../../git/move-branch.ts";
import type { Repository } from "../../git/repository.ts";
import type { Change } from "../../git/trees.ts";
import type { Journal } from "../../journal/journal.ts";
import { readCadence } from "../../windows/cadence/cadence-store.ts";
import { currentInterval } from "../../windows/cadence/decide-cadence.ts";
import { isOnlyTests } from "../../windows/duties/only-tests.ts";
import { expiresAt } from "../../windows/ledger/period.ts";
import { isLive, scopeOf, type WindowRecord } from "../../windows/ledger/window.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import type { Session } from "../session.ts";

interface RunStart {
  source: string;
  target: string;
  /** Absent when the run is taken up only to be canceled. */
  specs?: unknown;
  repository: Repository;
}

/**
 * Holds a run, whichever way in it has, to the repository's windows. Its guards and getters read the journal each time
 * that they are asked, so a window binds the runs that are under way when it opens.
 */
export async function holdToWindows(
  session: Session,
  start: RunStart,
  settings: RunSettings,
): Promise<RunSettings> {
  const { journal } = session;
  const windows = listBindingWindows(journal);
  const own = windows.find((window) => isOwnRun(window, start));
  const saved = readRun(journal, runIdOf(start.source, start.target));
  const isNewScope = own === undefined && start.specs !== undefined && !(saved && isUnfinished(saved));
  if (isNewScope && windows.some(({ state }) => isLive(state)))
    await (await import("./guard-action.ts")).refuseIfBlocked(session, "new-scope");

  const invariants = settings.policy.holds ? [] : listInvariants(own);
  const isRerun = ({ command }: Check): boolean =>
    isOnlyTests(command) || listBindingWindows(journal).flatMap(listInvariants).includes(command);
  return {
    ...settings,
    checks: [...settings.checks, ...invariants.map((command) => ({ command }))],
    get background() {
      return [settings.background, ...instructAgent(journal, start)].filter(Boolean).join("\n\n");
    },
    get laterChecks() {
      return [...(settings.laterChecks ?? []), ...listDutyChecks(journal, start.target).filter(isRerun)];
    },
    get sealedChecks() {
      return listDutyChecks(journal, start.target).filter((check) => !isRerun(check));
    },
    guards: [
      ...settings.guards,
      (_task, changes) => {
        const breach = findBreach(journal, changes);
        return breach && `It changes ${breach}. Undo that.`;
      },
    ],
    async vetAdvance(move) {
      if (listGuards(listBindingWindows(journal)).length === 0) return undefined;
      const breach = findBreach(
        journal,
        await changesOf(start.repository, { ...move, from: move.from ?? "HEAD" }),
      );
      return breach === undefined
        ? undefined
        : { reason: `it changes ${breach}`, fix: "Wait for the window to close" };
    },
  };
}

/** In every mode, and after a rollback too. */
function listBindingWindows(journal: Journal): WindowRecord[] {
  return listOpenWindows(journal).filter(
    (window) => window.state !== "idle" && Date.now() <= expiresAt(window),
  );
}

function listGuards(windows: WindowRecord[]): { window: string; paths: string[] }[] {
  return windows.flatMap(({ id, charter }) =>
    charter.duties.flatMap(({ binding }) =>
      binding.kind === "guard" ? { window: id, paths: binding.paths } : [],
    ),
  );
}

export function findBreach(journal: Journal, changes: Change[]): string | undefined {
  for (const { window, paths } of listGuards(listBindingWindows(journal))) {
    const touched = changes.map(({ path }) => path).filter(matchPlaces(paths));
    if (touched.length > 0) return `${listSome(touched)}, which the charter of window ${window} forbids`;
  }
  return undefined;
}

/** What must always pass is checked before the window's own work lands, and not only after. */
function listInvariants(window: WindowRecord | undefined): string[] {
  return (window?.charter.duties ?? []).flatMap(({ binding, timing, core }) =>
    core && binding.kind === "command" && timing.kind === "always" ? binding.command : [],
  );
}

/** No task may make one of these pass by rewriting it. */
function listDutyChecks(journal: Journal, target: string): Check[] {
  const windows = listBindingWindows(journal).filter((window) => window.target === target);
  return windows
    .flatMap(({ charter }) => charter.duties)
    .flatMap(({ binding, phase }) =>
      binding.kind === "command" && phase !== "pre-start" ? { command: binding.command } : [],
    );
}

/** The guarded paths, and a checkpoint for which the run has been prompted. */
function instructAgent(journal: Journal, start: RunStart): string[] {
  const windows = listBindingWindows(journal);
  const rules = listGuards(windows).map(
    ({ paths }) => `Never modify ${paths.join(" or ")}. Such a change cannot land.`,
  );
  const own = windows.find((window) => isOwnRun(window, start));
  const cadence = own && readCadence(journal, own.id);
  if (cadence === undefined || cadence.isOver || cadence.prompts === 0) return rules;
  const due = formatIso(currentInterval(cadence).dueAt);
  const prompt = `A checkpoint is due at ${due}, and this run has shown no new work for it. Leave real changes in your task's files, even if you cannot finish.`;
  return [...rules, prompt];
}

function isOwnRun({ id, charter, target }: WindowRecord, start: RunStart): boolean {
  const { plan } = charter.settings;
  const isPlan = plan !== undefined && start.source === (pathInRepository(start.repository, plan) ?? plan);
  return start.target === target && (isPlan || start.source.startsWith(`${scopeOf(id)}:`));
}
