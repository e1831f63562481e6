import type { Fault } from "../types.ts";
import type { AgentEvent } from "./events.ts";
import { asNumber, asText } from "./json.ts";

type Kind = Fault["kind"];

const EMPTY_ACCOUNT = /credit balance|insufficient.quota|Quota exceeded\. Check your plan/i;

const WORDING: [Kind, RegExp][] = [
  ["rate-limited", /usage limit|rate.?limit|too many requests|resource.{1,10}exhausted|quota/i],
  ["auth", /unauthori[sz]ed|unauthenticated|authenticat|api.?key|not logged in|(log|sign) ?in again/i],
  ["auth", /Missing environment variable/],
  ["provider-unavailable", /high demand|overloaded|at capacity|unavailable|internal (server )?error/i],
  ["provider-unavailable", /connection|cannot connect|network|disconnected|fetch failed|timed out|ECONN/i],
];

function kindOfStatus(status: number | undefined): Kind | undefined {
  if (status === undefined) return undefined;
  if ([401, 402, 403].includes(status)) return "auth";
  if (status === 429) return "rate-limited";
  return status === 408 || (status >= 500 && status < 600) ? "provider-unavailable" : undefined;
}

/**
 * Classifies an error that a program reported, by its HTTP status or else its wording.
 * The message must come from an error record or a diagnostic, never from what the model wrote.
 */
export function classifyError(message: string, status?: unknown, otherwise: Kind = "agent-crash"): Fault {
  // As with a bad key, only a person can put it right. OpenAI reports it with the status of a rate limit.
  if (EMPTY_ACCOUNT.test(message)) return { kind: "auth", message };
  const quotedStatus = /\b(?:status|HTTP):? (\d{3})\b/.exec(message)?.[1];
  const byStatus = kindOfStatus(asNumber(status) ?? asNumber(Number(quotedStatus)));
  const byWording = WORDING.find(([, pattern]) => pattern.test(message))?.[0];
  return { kind: byStatus ?? byWording ?? otherwise, message };
}

/** Classifies an error that the program is retrying, which it does only for the provider's failures. */
export function classifyRetry(message: string, status?: unknown): Fault {
  return classifyError(message, status, "provider-unavailable");
}

/** Notes when a limit lifts, given the wait that the provider asked for. */
export function withWait(fault: Fault, waitMs: number | undefined): Fault {
  if (fault.kind !== "rate-limited" || waitMs === undefined || !Number.isFinite(waitMs)) return fault;
  return { ...fault, resetsAt: Date.now() + waitMs };
}

export function trouble(kind: Kind, message: string): AgentEvent {
  return { kind: "trouble", fault: { kind, message } };
}

/** The words of an error record, which may have none. */
export function errorText(value: unknown): string {
  return asText(value) ?? "The agent reported an error.";
}
