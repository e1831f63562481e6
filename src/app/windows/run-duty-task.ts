import { loadConfig } from "../../config/load-config.ts";
import { runLockFile } from "../../config/places.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { runIdOf } from "../../engine/run-names.ts";
import type { SavedRun } from "../../engine/state/run-state.ts";
import { findRun, listTasks } from "../../engine/store/run-queries.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { withLock } from "../../journal/lock.ts";
import { noticeOfGate } from "../../outbox/gate-notices.ts";
import { sourceOfDutyRun } from "../../windows/ledger/instances.ts";
import { scopeOf } from "../../windows/ledger/window.ts";
import { tell } from "../../windows/speak-up.ts";
import { chooseChecks } from "../choose-checks.ts";
import { chooseCopies } from "../choose-copies.ts";
import { SILENT_HOST } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { type EngineStart, runEngine } from "../run-engine.ts";
import type { Session } from "../session.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import type { OpenSite } from "./open-site.ts";

export interface TaskOrder {
  instance: string;
  spec: TaskSpec;
  target: string;
  signal: AbortSignal;
}

/** Gives the agent one duty instance, as a run of its own. After a crash, the same order adopts the attempt. */
export async function runDutyTask(session: Session, site: OpenSite, order: TaskOrder): Promise<SavedRun> {
  const { instance, spec, target, signal: interrupt } = order;
  const { repository, places, journal, window, start } = site;
  const config = overrideConfig(await loadConfig(repository.root), start.options);
  const isReport = spec.contract.product === "report";
  const commands = await chooseChecks(repository, config, target);
  const choices = {
    config,
    crew: await chooseCrew(repository, config, start.options, [spec]),
    // A recital lands nothing, so a red branch is no reason to hold it up.
    commands: isReport ? { ...commands, checks: [] } : commands,
    holds: isReport,
    copies: await chooseCopies(repository, config.copy ?? [], SILENT_HOST),
  };
  const onWrite: EngineStart["onWrite"] = ({ event }) => {
    if (event.type === "gate.opened")
      tell(site, noticeOfGate(scopeOf(window), `Window ${window}`, event.gate));
  };

  const source = sourceOfDutyRun(window, instance);
  const run = runIdOf(source, target);
  const operator = requireOperator(places);
  const supervisor = startSupervisor(places);
  const engine = {
    source,
    target,
    specs: [spec],
    choices,
    onWrite,
    repository,
    supervisor,
    operator,
    interrupt,
  };
  try {
    await withLock(runLockFile(places, run), () => runEngine(session, SILENT_HOST, engine));
  } finally {
    await supervisor.close();
  }
  return { run: findRun(journal, run), tasks: listTasks(journal, run) };
}
