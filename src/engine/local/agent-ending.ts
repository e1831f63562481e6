import { traitsOf } from "../../agents/registry.ts";
import type { AgentChoice, AgentSummary, Fault } from "../../agents/types.ts";
import type { Price } from "../../config/config-schema.ts";
import { formatDuration } from "../../core/duration.ts";
import type { Failure } from "../../core/failure.ts";
import { lastLine, oneLine } from "../../core/text.ts";
import type { Usage } from "../../core/usage.ts";
import type { JobResult } from "../../process/jobs/job.ts";
import { providerOf } from "../decide/providers.ts";
import type { AttemptEnd } from "../state/events.ts";
import type { LocalSettings } from "./site.ts";

export type AgentJob = JobResult<AgentSummary>;

const TAIL_SHOWN = 2000;

/** How an invocation ended. "Finished" only means that its work is now to be judged. */
export function readEnding(job: AgentJob, agent: AgentChoice, limits: LocalSettings["limits"]): AttemptEnd {
  const { ending, exitCode, summary } = job;
  const detail = job.tail.slice(-TAIL_SHOWN);
  const failed = (kind: Failure["kind"], message: string): AttemptEnd => ({
    how: "failed",
    failure: { kind, message, detail },
  });

  if (ending === "stopped") return { how: "stopped" };
  if (summary?.fault?.kind === "conversation-lost") return { how: "forgotten" };
  if (summary?.fault !== undefined) return { how: "failed", failure: explainFault(summary.fault, agent) };
  if (ending === "idle")
    return failed("agent-idle", `The agent showed no progress for ${formatDuration(limits.idleMs)}.`);
  if (ending === "timeout")
    return failed("agent-timeout", `The agent was still at work after ${formatDuration(limits.wallMs)}.`);
  if (ending === "lost") return failed("agent-crash", "The agent's supervisor was killed.");
  if (exitCode === 0 || summary?.finished) return { how: "finished" };
  const exit = exitCode === undefined ? "was ended by a signal" : `exited with code ${exitCode}`;
  return failed("agent-crash", `The agent ${exit}. ${lastLine(job.tail)}`.trim());
}

function explainFault({ kind, message, resetsAt }: Fault, agent: AgentChoice): Failure {
  const fixes: Partial<Record<Fault["kind"], string>> = {
    auth: traitsOf(agent).authFix,
    budget: "Raise the limit in the agent's own arguments.",
  };
  return {
    kind: kind === "conversation-lost" ? "agent-crash" : kind,
    message: `${agent.name}: ${oneLine(message, 300)}`,
    fix: fixes[kind],
    provider: providerOf(agent),
    resetsAt,
  };
}

/** Fills in the cost from the user's prices, for an agent that reports only tokens. */
export function priceUsage(usage: Usage, agent: AgentChoice, prices: Record<string, Price>): Usage {
  const price = priceOf(agent, prices);
  const { costUsd, inputTokens, cachedTokens = 0, outputTokens } = usage;
  if (costUsd !== undefined || price === undefined || inputTokens === undefined || outputTokens === undefined)
    return usage;
  const input =
    (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cachedInput ?? price.input);
  return { ...usage, costUsd: (input + outputTokens * price.output) / 1e6 };
}

export function priceOf(
  { name, model, format }: AgentChoice,
  prices: Record<string, Price>,
): Price | undefined {
  return prices[model ?? ""] ?? prices[name] ?? prices[format ?? ""];
}

/** A reply whose last paragraph ends in a question mark, or which ends in the choices that follow one. */
export function findQuestion(reply: string): string | undefined {
  const lines = reply.trim().split("\n");
  const last = lines.findLastIndex(
    (line) => !/^\s*([-*•]|\d+[.)]|[a-zA-Z]\))\s|^\s*$/.test(line) || /[?？]\W*$/.test(line),
  );
  return /[?？](\s|[*_`")]*$)/.test(lines[last] ?? "")
    ? lines
        .slice(Math.max(0, last - 10))
        .join("\n")
        .trim()
    : undefined;
}
