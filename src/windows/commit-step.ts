import { listOpenGates, withdrawGate } from "./duties/window-gates.ts";
import { enforce } from "./enforcement/enforce.ts";
import type { GuardedAction } from "./enforcement/enforcement.ts";
import type { Step } from "./ledger/advance.ts";
import type { Evaluation } from "./ledger/evaluate.ts";
import { decideOnAction } from "./ledger/guard-action.ts";
import { isClosed, type Window, type WindowState } from "./ledger/window.ts";
import { openEpisode } from "./remediation/open-episode.ts";
import { type WindowSite, writeWindow } from "./site.ts";
import { announce, listNews } from "./speak-up.ts";

const ACTION_OF_STATE: Partial<Record<WindowState, GuardedAction>> = {
  active_start: "start",
  start_blocked: "start",
  delivered_pending_post_live: "completion",
  close_blocked: "completion",
  closed_clean: "close",
  closed_with_operator_waiver: "close",
  closed_failed: "close",
};

/** Makes a step durable, together with its notices, its rows of the shadow audit and its remediation episodes. */
export function commitStep(site: WindowSite, before: Window, step: Step): void {
  const { events, evaluation } = step;
  if (events.length === 0) return;
  const { window, facts } = evaluation;
  site.journal.transaction(() => {
    // The audit first, while the window is still open.
    for (const event of events) {
      const action = event.type === "window.moved" ? ACTION_OF_STATE[event.to] : undefined;
      if (action !== undefined) enforce(site, decideOnAction(evaluation, action), facts.now);
    }
    writeWindow(site, events, facts.now);
    for (const news of listNews(before, step)) announce(site, news);
    openEpisodes(site, before, evaluation);
    if (isClosed(window.state))
      for (const gate of listOpenGates(site.journal, window.id)) withdrawGate(site, gate);
  });
}

function openEpisodes(site: WindowSite, before: Window, { window, facts, instances }: Evaluation): void {
  for (const { id, duty, status, reason = "" } of instances) {
    const { failureAction: remedy, statement } = duty;
    if ((status !== "failed" && status !== "expired") || before.records[id]?.status === status) continue;
    if (remedy === "block-new-scope" || remedy === "block-send" || remedy === "block-completion") continue;
    const destinations = site.destinationsOf(duty);
    openEpisode(
      site.journal,
      { window: window.id, obligation: id, statement, remedy, reason, destinations },
      facts.now,
    );
  }
}
