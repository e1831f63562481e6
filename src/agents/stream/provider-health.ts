import { MINUTE } from "../../core/duration.ts";
import type { Fault } from "../types.ts";
import { shortLine } from "./bounded-text.ts";

/** Some programs retry for ever. After this many failures in a row, the engine's back-off takes over. */
const RETRY_LIMIT = 10;
/** A longer wait is better spent parked, or on the fallback agent. */
const WAIT_LIMIT_MS = 5 * MINUTE;
const MESSAGE_LIMIT = 500;

/** Holds the fault that stands between an agent and progress, and says when waiting cannot help. */
export class ProviderHealth {
  fault: Fault | undefined;
  #failures = 0;

  recover(): void {
    this.fault = undefined;
    this.#failures = 0;
  }

  /** Programs report one failure several times, and the last report is often the vaguest. */
  fail(report: Fault): void {
    const earlier = this.fault;
    this.#failures += 1;
    if (report.kind === "agent-crash" && earlier !== undefined) return;
    const resetsAt = report.resetsAt ?? (earlier?.kind === report.kind ? earlier.resetsAt : undefined);
    const message = shortLine(report.message, MESSAGE_LIMIT);
    this.fault = { kind: report.kind, message, ...(resetsAt !== undefined && { resetsAt }) };
  }

  isHopeless(): boolean {
    if (this.fault === undefined) return false;
    const { kind, resetsAt = 0 } = this.fault;
    if (kind === "auth" || kind === "conversation-lost") return true;
    return this.#failures >= RETRY_LIMIT || resetsAt - Date.now() > WAIT_LIMIT_MS;
  }
}
