import { traitsOf } from "../../agents/registry.ts";
import type { AgentChoice, AgentSummary, Fault } from "../../agents/types.ts";
import type { Price } from "../../config/config-schema.ts";
import { ACTION_MEANINGS } from "../../core/action-classes.ts";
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
const LINES_BEFORE_QUESTION = 10;
const ASKS = /[?？][*_`")]*(\s|$)/;
const LIST_ITEM = /^\s*([-*•]|\d+[.)]|[a-zA-Z]\))\s/;
const SIGN_OFF = /\b(let me know|tell me|once you|please (confirm|advise|choose))\b/i;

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
  if ((exitCode === 126 || exitCode === 127) && summary?.conversation === undefined) {
    const message = `The agent's command could not run (exit ${exitCode}).`;
    return {
      how: "failed",
      failure: {
        kind: "setup-failed",
        message,
        detail,
        fix: "Correct the command, or install what it needs.",
      },
    };
  }
  const exit = exitCode === undefined ? "was ended by a signal" : `exited with code ${exitCode}`;
  return failed("agent-crash", `The agent ${exit}. ${lastLine(job.tail)}`.trim());
}

/** A sensitive action opens a gate however the invocation ended. */
export function askToConfirm(task: string, { summary }: AgentJob): AttemptEnd | undefined {
  const actions = summary?.actions ?? [];
  if (actions.length === 0) return undefined;
  const wishes = [...new Set(actions.map((action) => `${ACTION_MEANINGS[action.class]} (${action.class})`))];
  const lines = actions.map(
    ({ command, wasRefused }) => `${wasRefused ? "Refused" : "May have run"}: ${command}`,
  );
  const message = `Task ${task} needs confirmation to ${wishes.join(", and to ")}.`;
  return {
    how: "failed",
    failure: { kind: "needs-confirmation", message, detail: lines.join("\n"), actions },
  };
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
  // An agent that reports cost includes a stopped attempt's when it resumes, so pricing that would count it twice.
  const price = traitsOf(agent).reportsCost ? undefined : priceOf(agent, prices);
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

/** A reply that ends in a question, or in the choices and the sign-off that follow one. */
export function findQuestion(reply: string): string | undefined {
  const lines = reply.trim().split("\n");
  const last = lines.findLastIndex((line) => ASKS.test(line) || !followsQuestion(line));
  if (!ASKS.test(lines[last] ?? "")) return undefined;
  const withContext = lines.slice(Math.max(0, last - LINES_BEFORE_QUESTION));
  return withContext.join("\n").trim();
}

function followsQuestion(line: string): boolean {
  return line.trim() === "" || LIST_ITEM.test(line) || SIGN_OFF.test(line);
}
