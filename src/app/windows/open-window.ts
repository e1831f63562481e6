import type { Config } from "../../config/config-schema.ts";
import { loadConfig } from "../../config/load-config.ts";
import { formatDuration } from "../../core/duration.ts";
import { InputError } from "../../core/errors.ts";
import { openRepository } from "../../git/repository.ts";
import { describeDestination } from "../../outbox/notice.ts";
import { recordApproval } from "../../windows/admission/record-admission.ts";
import type { CharterRequest } from "../../windows/charter/charter.ts";
import { paraphraseDuty } from "../../windows/charter/explain-duty.ts";
import { switchMode } from "../../windows/enforcement/graduate.ts";
import { readStanding } from "../../windows/enforcement/standing.ts";
import { isForAgent } from "../../windows/ledger/instances.ts";
import { betweenTicks, loadRecord, type WindowSite, writeWindow } from "../../windows/site.ts";
import { refuseIfOff, renewFailedPlan } from "../../windows/steer-window.ts";
import { windowLogFile } from "../../windows/window-files.ts";
import { LOG_CHANNEL } from "../../windows/window-log.ts";
import type { Host } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { preflight } from "../preflight/preflight.ts";
import type { Session } from "../session.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import { type Draft, draftWindow, findWindowOn, recordDraft } from "./compile-window.ts";
import type { Caller } from "./open-authority.ts";
import { type OpenSite, openSite } from "./open-site.ts";
import { readStart, saveStart, type WindowStart } from "./window-start.ts";

interface Opening extends Pick<WindowStart, "options" | "endsWithPlan"> {
  request: CharterRequest;
  caller: Caller;
}

/** Refuses all that it can before anything is recorded. Opening a charter again takes up its open window. */
export async function prepareWindow(session: Session, opening: Opening, host: Host): Promise<OpenSite> {
  const { request, caller, endsWithPlan } = opening;
  const draft = await draftWindow(session, request, { ...caller, onto: opening.options.onto });
  const isDryRunOver = readStanding(session, Date.now()).fault?.code === "dry-run-expired";
  if (!isDryRunOver) refuseIfOff({ journal: session.journal, places: session.places, now: Date.now });
  const known = findWindowOn(session, request.file);
  if (known?.state === "rolled_back") {
    const fix = 'Run `pawl window reenable --repair FILE`, or `pawl window close --abandon "REASON"`.';
    throw new InputError({ message: `Window ${known.id} was rolled back.`, fix }, "refused");
  }
  const earlier = known && readStart(session.places, known.id, request.root);
  const options = { ...earlier?.options, ...opening.options, onto: draft.target };
  options.checks &&= options.check !== undefined || (earlier?.options.checks ?? true);
  await vetWork(session, draft, options, host);

  const id = await recordDraft(session, draft);
  if (isDryRunOver) {
    switchMode(session, "dry-run", Date.now());
    host.notify("The dry run of enforcement has expired, so this window starts a new one.");
  }
  const sinks = draft.sinks.length > 0 ? draft.sinks : (earlier?.sinks ?? []);
  saveStart(session.places, id, { folder: session.folder, options, sinks });
  const site = await openSite(session, id);
  // In this order, a driver that is at work takes up the plan with the new flags, and before it may end with the plan.
  await betweenTicks(site, (window) => renewFailedPlan(site, window));
  saveStart(session.places, id, { ...site.start, endsWithPlan });
  for (const line of describeOpening(site, request.root)) host.notify(line);
  return openSite(session, id);
}

/** The operator's command is their approval of the charter, as it was compiled. */
export async function beginWindow(site: WindowSite): Promise<void> {
  await betweenTicks(site, (window) => {
    if (window.state !== "idle") return;
    recordApproval(site, window.charter, { fingerprint: window.operator });
    // With no tick yet, which would raise an alarm because no driver has had the time to start.
    writeWindow(site, [
      { type: "window.moved", to: "pre_start_gate", summary: "Opened, and not admitted yet." },
    ]);
  });
}

async function vetWork(
  session: Session,
  { charter }: Draft,
  options: WindowStart["options"],
  host: Host,
): Promise<void> {
  const { plan } = charter.settings;
  if (plan === undefined && !charter.duties.some(isForAgent)) return;
  const config = overrideConfig(await loadConfig(session.place.root), options);
  refuseUnprovable(config, options);
  if (plan === undefined) await chooseCrew(await openRepository(session.place), config, options, []);
  else await preflight(session, { ...options, plan }, { notify: host.notify });
}

/** Duties are proved on the target here, by all of the plan. */
function refuseUnprovable({ land }: Config, { hold, only, from }: WindowStart["options"]): void {
  if (hold)
    throw new InputError({ message: "A window's work must land to be proved.", fix: "Leave out --hold." });
  if (land === "pr")
    throw new InputError({
      message: "A window's work must land in this repository to be proved, and not as a pull request.",
      fix: "Pass --land local, with --onto BRANCH if you will open a pull request from that afterwards.",
    });
  if (only !== undefined || from !== undefined)
    throw new InputError({
      message: "A window owes its whole plan.",
      fix: "Leave out --only and --from, and mark the other tasks as done in the plan.",
    });
}

function describeOpening(site: WindowSite, root: string): string[] {
  const { id, charter } = loadRecord(site);
  const { duties, settings, digest } = charter;
  const destinations = site.destinationsOf();
  const log = windowLogFile(site.places, id);
  const isLocal = destinations.every(({ channel }) => channel === LOG_CHANNEL);
  return [
    `window      ${id}: ${formatDuration(settings.lengthMs)}, charter ${digest.slice(0, 12)}`,
    ...duties.map((duty) => `duty        ${paraphraseDuty(duty, root)}`),
    isLocal
      ? `warning: no sink is configured, so reports and alarms reach only ${log}.`
      : `notices     ${destinations.map(describeDestination).join(", ")}`,
  ];
}
