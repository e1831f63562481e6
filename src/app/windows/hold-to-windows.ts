import { matchPlaces } from "../../config/match-places.ts";
import type { Check } from "../../core/contract.ts";
import { listSome } from "../../core/text.ts";
import type { RunSettings } from "../../engine/run-context.ts";
import { runIdOf } from "../../engine/run-names.ts";
import { isUnfinished } from "../../engine/state/run-record.ts";
import { readRun } from "../../engine/store/run-queries.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import { changesOf } from "../../git/move-branch.ts";
import type { Repository } from "../../git/repository.ts";
import type { Change } from "../../git/trees.ts";
import type { Journal } from "../../journal/journal.ts";
import { expiresAt } from "../../windows/ledger/period.ts";
import { isLive, scopeOf, type WindowRecord } from "../../windows/ledger/window.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import type { Session } from "../session.ts";

const RUNS_TESTS =
  /^((npm|pnpm|yarn|bun|make|just|sh|bash) (run |--always-make )?)?(\S*\/)?(smoke|test|check|lint|verify|e2e)\S*$/;

interface RunStart {
  source: string;
  target: string;
  /** Absent when the run is taken up only to be canceled. */
  specs?: unknown;
  repository: Repository;
}

/**
 * Holds a run, whichever way in it has, to the repository's windows. Its guards read the journal each time that they
 * are asked, so a window binds the runs that are under way when it opens.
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

  const rules = listGuards(windows).map(
    ({ paths }) => `Never modify ${paths.join(" or ")}. Such a change cannot land.`,
  );
  const invariants = settings.policy.holds ? [] : listInvariants(own);
  return {
    ...settings,
    background: [settings.background, ...rules].filter(Boolean).join("\n\n"),
    checks: [...settings.checks, ...invariants.map((command) => ({ command }))],
    laterChecks: [...(settings.laterChecks ?? []), ...listDutyChecks(windows, start.target)],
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

/** No task may pass these by rewriting them. That takes extra runs, so a command that may be a deploy is left out. */
function listDutyChecks(windows: WindowRecord[], target: string): Check[] {
  const duties = windows.flatMap((window) => (window.target === target ? window.charter.duties : []));
  return duties.flatMap(({ binding, phase }) =>
    binding.kind === "command" && phase !== "pre-start" && RUNS_TESTS.test(binding.command)
      ? { command: binding.command }
      : [],
  );
}

function isOwnRun({ id, charter, target }: WindowRecord, start: RunStart): boolean {
  const { plan } = charter.settings;
  const isPlan = plan !== undefined && start.source === (pathInRepository(start.repository, plan) ?? plan);
  return start.target === target && (isPlan || start.source.startsWith(`${scopeOf(id)}:`));
}
