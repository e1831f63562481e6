import { loadConfig } from "../../config/load-config.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { runIdOf } from "../../engine/run-names.ts";
import type { SavedRun } from "../../engine/state/run-state.ts";
import { findRun, listTasks } from "../../engine/store/run-queries.ts";
import { noticeOfGate } from "../../outbox/gate-notices.ts";
import { sourceOfDutyRun } from "../../windows/ledger/instances.ts";
import { scopeOf } from "../../windows/ledger/window.ts";
import { tell } from "../../windows/speak-up.ts";
import { SILENT_HOST } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { type EngineStart, runUnderLock } from "../runs/run-engine.ts";
import type { Session } from "../session.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import type { OpenSite } from "./open-site.ts";

interface TaskOrder {
  instance: string;
  spec: TaskSpec;
  target: string;
  signal: AbortSignal;
}

/** Gives the agent one duty instance, as a run of its own. After a crash, the same order adopts the attempt. */
export async function runDutyTask(session: Session, site: OpenSite, order: TaskOrder): Promise<SavedRun> {
  const { instance, spec, target, signal: interrupt } = order;
  const { repository, journal, window, start } = site;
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
  const engine = { source, target, specs: [spec], choices, onWrite, repository, interrupt };
  await runUnderLock(session, SILENT_HOST, engine);
  return { run: findRun(journal, run), tasks: listTasks(journal, run) };
}
