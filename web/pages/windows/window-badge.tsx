import type { VNode } from "preact";
import type { WindowState } from "../../../src/windows/ledger/window.ts";
import { Badge, toneOf } from "../../parts/badge.tsx";

/** The ledger's own names, such as `active_mid_due`, are for scripts. */
const PLAIN_WORDS: Record<WindowState, string> = {
  idle: "not started",
  pre_start_gate: "starting",
  start_blocked: "cannot start",
  active_start: "open",
  active_mid_due: "open",
  active_mid_blocked: "blocked",
  active_mid_satisfied: "open",
  close_due: "closing",
  close_blocked: "cannot close",
  delivered_pending_post_live: "delivered, to be proved live",
  closed_clean: "closed",
  closed_with_operator_waiver: "closed with a waiver",
  closed_failed: "failed",
  rolled_back: "rolled back",
};

export function WindowBadge({ state }: { state: WindowState }): VNode {
  return <Badge word={PLAIN_WORDS[state]} tone={toneOf(state)} />;
}
