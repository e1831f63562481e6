import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { readProduct } from "../../engine/attempts/read-product.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import { findRun } from "../../engine/store/run-queries.ts";
import { describeDestination } from "../../outbox/notice.ts";
import { destinationOfCommand } from "../../outbox/router.ts";
import { findChange } from "../../windows/duties/find-work.ts";
import { type Origin, prove } from "../../windows/duties/prove.ts";
import { drawChallenge, judgeRecital } from "../../windows/duties/recital.ts";
import { isForAgent, isStanding } from "../../windows/ledger/instances.ts";
import type { Errand } from "../../windows/ledger/plan-work.ts";
import type { Finding } from "../../windows/ledger/proof.ts";
import { isLive, tipOf, type Window } from "../../windows/ledger/window.ts";
import { noteLandings } from "../../windows/observe/note-landings.ts";
import { betweenTicks, loadWindow, writeWindow } from "../../windows/site.ts";
import type { Host } from "../host.ts";
import { runPlan } from "../runs/run-plan.ts";
import { Session } from "../session.ts";
import { drawUpRecital, drawUpWork } from "./duty-task.ts";
import type { OpenSite } from "./open-site.ts";
import { runDutyCommand } from "./run-duty-command.ts";
import { runDutyTask } from "./run-duty-task.ts";

export interface Worker {
  session: Session;
  site: OpenSite;
  host: Host;
  signal: AbortSignal;
  origin?: Origin;
}

/** Performs one errand: the intent, the work, and then what came of it. Returns why it could not be done, if so. */
export async function performErrand(worker: Worker, errand: Errand): Promise<string | undefined> {
  const { site, signal, origin } = worker;
  const { id } = errand.instance;
  await betweenTicks(site, () => writeWindow(site, [{ type: "duty.tried", id, tip: errand.tip }]));
  let finding: Finding | undefined;
  let fault: string | undefined;
  try {
    finding = await work(worker, errand);
  } catch (error) {
    fault = oneLine(error instanceof InputError ? (error.problems[0]?.message ?? "") : messageOf(error), 500);
  }
  // An errand that was stopped stays open, as it does after a crash.
  if (signal.aborted && finding === undefined) return undefined;
  await betweenTicks(site, (window) => {
    if (!isLive(window.state)) return;
    site.journal.transaction(() => {
      if (finding !== undefined) prove(site, window, id, finding, origin);
      writeWindow(site, [{ type: "duty.left", id, fault }]);
    });
  });
  return fault;
}

/** With no finding, there is nothing to record yet, or the next tick collects it. */
function work(worker: Worker, errand: Errand): Promise<Finding | undefined> {
  const { binding } = errand.instance.duty;
  const window = loadWindow(worker.site);
  if (binding.kind === "plan") return workOnPlan(worker, window, binding.path);
  if (binding.kind === "command") return workOnCommand(worker, window, errand, binding.command);
  if (binding.kind === "recital") return workOnRecital(worker, window, errand, binding.path);
  return workOnChange(worker, window, errand);
}

async function workOnPlan(
  { site, host, signal }: Worker,
  window: Window,
  plan: string,
): Promise<Finding | undefined> {
  const { folder, options } = site.start;
  // Named sinks that cannot send would refuse the run, and the window says so itself.
  const command = options.notifyCommand && destinationOfCommand(options.notifyCommand).channel;
  const notify = site
    .destinationsOf()
    .filter((to) => to.channel !== command && !("fix" in site.router.find(to)))
    .map(describeDestination);
  // A run opens its journal afresh, which would close the driver's.
  const session = new Session(folder);
  try {
    const unattended = { ...host, notify() {}, confirm: undefined, catchInterrupt: () => signal };
    const { run, opened } = await runPlan(
      session,
      { ...options, plan, notify, onto: window.target, land: "local" },
      unattended,
    );
    if (opened.tasks.length > 0) return refuseIfStuck(findRun(session.journal, run));
    const summary = "It has no task left to run.";
    return { basis: { kind: "run", run, tip: tipOf(window) }, at: site.now(), passed: true, summary };
  } finally {
    session.close();
  }
}

async function workOnCommand(
  worker: Worker,
  window: Window,
  errand: Errand,
  command: string,
): Promise<Finding | undefined> {
  const { session, site, signal, origin } = worker;
  const { id, duty } = errand.instance;
  const order = {
    duty: duty.id,
    check: { command },
    isRepeatable: isStanding(duty),
    target: window.target,
    signal,
  };
  const finding = await runDutyCommand(session, site, { ...order, commit: errand.tip });
  if (finding.passed) return errand.isInterim ? undefined : finding;
  if (!isForAgent(duty) || isStanding(duty) || origin !== undefined) return finding;

  const { run } = await runDutyTask(session, site, {
    ...order,
    instance: id,
    spec: drawUpWork(window, errand.instance),
  });
  if (run.ending?.outcome !== "success") return hasGivenUp(run) ? finding : refuseIfStuck(run);
  return runDutyCommand(session, site, { ...order, commit: run.head?.tip ?? errand.tip });
}

async function workOnRecital(
  worker: Worker,
  window: Window,
  { instance }: Errand,
  path: string,
): Promise<Finding | undefined> {
  const { session, site, signal } = worker;
  const challenge = drawChallenge(site.repository.root, window, instance.id, path);
  const spec = drawUpRecital(window, instance, challenge);
  const { run, tasks } = await runDutyTask(session, site, {
    instance: instance.id,
    spec,
    target: window.target,
    signal,
  });
  const answer = readProduct(tasks[0]?.report);
  if (answer !== undefined) return judgeRecital(site, challenge, answer);
  return hasGivenUp(run) ? failureOf(run, window, site.now()) : refuseIfStuck(run);
}

async function workOnChange(
  { session, site, signal }: Worker,
  window: Window,
  { instance }: Errand,
): Promise<Finding | undefined> {
  const spec = drawUpWork(window, instance);
  const { run } = await runDutyTask(session, site, {
    instance: instance.id,
    spec,
    target: window.target,
    signal,
  });
  if (run.ending?.outcome !== "success" && !hasGivenUp(run)) return refuseIfStuck(run);
  await betweenTicks(site, () => noteLandings(site));
  // The run's word is not the proof. The change on the target is, and a tick records it.
  const isDone = (await findChange(site, loadWindow(site), instance)) !== undefined;
  return isDone ? undefined : failureOf(run, window, site.now());
}

function hasGivenUp({ ending }: RunRecord): boolean {
  return ending?.outcome === "failed" || ending?.outcome === "canceled";
}

function failureOf({ id, attempt, ending }: RunRecord, window: Window, at: number): Finding {
  const summary = `The agent did not do it. ${ending?.summary}`;
  return { basis: { kind: "run", run: id, attempt, tip: tipOf(window) }, at, passed: false, summary };
}

/** Work that is held or was stopped by a fault has not failed, and is tried again. */
function refuseIfStuck({ ending }: RunRecord): undefined {
  if (ending?.outcome === "held" || ending?.outcome === "interrupted") throw new Error(ending.summary);
  return undefined;
}
