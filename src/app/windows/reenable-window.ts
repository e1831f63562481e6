import { statSync } from "node:fs";
import { resolve } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { InputError } from "../../core/errors.ts";
import { LARGEST_PRODUCT_BYTES } from "../../core/work.ts";
import { branchRef, resolveCommit } from "../../git/refs.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { assessAdmission } from "../../windows/ledger/census.ts";
import { expiresAt } from "../../windows/ledger/period.ts";
import { tipOf, type Window } from "../../windows/ledger/window.ts";
import { observeWindow } from "../../windows/observe/observe-window.ts";
import { betweenTicks, loadWindow, writeWindow } from "../../windows/site.ts";
import { announce } from "../../windows/speak-up.ts";
import { refuseWith } from "../../windows/steer-window.ts";
import { keepForProof } from "../../windows/window-files.ts";
import { overrideConfig } from "../options.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import type { Session } from "../session.ts";
import type { OpenSite } from "./open-site.ts";
import { runDutyCommand } from "./run-duty-command.ts";

/** Returns a rolled-back window to its start gate, on an account of the repair and a green dry run made after it. */
export async function reenableWindow(
  session: Session,
  site: OpenSite,
  file: string,
  signal: AbortSignal,
): Promise<void> {
  const window = loadWindow(site);
  refuseUnlessRolledBack(window, site.now());
  const account = readRepair(resolve(session.folder, file), window);
  await rehearse(session, site, window, signal);
  await betweenTicks(site, (current) => {
    refuseUnlessRolledBack(current, site.now());
    const repair = keepForProof(site.places, window.id, account);
    site.journal.transaction(() => {
      writeWindow(site, [
        { type: "window.repaired", repair },
        { type: "window.moved", to: "pre_start_gate", summary: "Enabled again after a repair." },
      ]);
      announce(site, {
        kind: "status",
        text: `is enabled again. The account of its repair is ${repair.file}.`,
      });
    });
  });
}

function refuseUnlessRolledBack(window: Window, now: number): void {
  if (window.state !== "rolled_back")
    throw refuse(`Window ${window.id} is ${window.state}, not rolled back.`, "There is nothing to enable.");
  if (now > expiresAt(window))
    throw refuse(`Window ${window.id} has expired.`, 'End it with `pawl window close --abandon "REASON"`.');
}

function readRepair(file: string, { movedAt }: Window): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  const account =
    stats?.isFile() && stats.size <= LARGEST_PRODUCT_BYTES ? readBytesIfPresent(file) : undefined;
  const fix = "Write down what was wrong and how it was repaired, and name that file.";
  if (stats === undefined || account === undefined || account.toString().trim() === "")
    throw refuse(`${file} is missing, empty or over 1 MB.`, fix);
  if (stats.mtimeMs < movedAt) throw refuse(`${file} is older than the rollback.`, fix);
  return account;
}

/** Admission must pass with every executor probed, and so must the repository's checks and the charter's standing ones. */
async function rehearse(
  session: Session,
  site: OpenSite,
  window: Window,
  signal: AbortSignal,
): Promise<void> {
  const fix = "The dry run is not green. Mend that, then run this again.";
  // A driver is started as soon as this passes.
  const readDriver: OpenSite["readDriver"] = () => ({ name: "driver", heartbeatAt: site.now() });
  const { objections } = assessAdmission(await observeWindow({ ...site, readDriver }));
  const flaws = objections.filter(({ code }) => code !== "unproved");
  if (flaws.length > 0) throw refuseWith(flaws, fix);

  const { repository, start } = site;
  const { target, charter } = window;
  const { checks } = await chooseChecks(
    repository,
    overrideConfig(await loadConfig(repository.root), start.options),
    target,
  );
  const standing = charter.duties.flatMap(({ binding, timing, phase }) =>
    binding.kind === "command" && (timing.kind === "always" || phase === "pre-start")
      ? { command: binding.command }
      : [],
  );
  const commit = (await resolveCommit(repository, branchRef(target))) ?? tipOf(window);
  for (const check of [...checks, ...standing]) {
    const { passed, summary } = await runDutyCommand(session, site, {
      duty: "dry-run",
      check,
      isRepeatable: checks.includes(check),
      commit,
      target,
      signal,
    });
    if (!passed) throw refuse(summary, fix);
  }
}

function refuse(message: string, fix: string): InputError {
  return new InputError({ message, fix }, "refused");
}
