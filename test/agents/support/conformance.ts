import { expect } from "vitest";
import type { AgentChoice, AgentSummary } from "../../../src/agents/types.ts";
import type { Usage } from "../../../src/core/usage.ts";
import type { Phase } from "../../../src/process/watcher.ts";
import { TOKENS_PER_REPLY } from "../../support/mock-model/index.ts";

/** An adapter, and what its program is known to report. */
interface Subject {
  agent: AgentChoice;
  /** One that it does not take by default. */
  model: string;
  tokens: boolean;
  cost: boolean;
  /** Whether it says when a usage limit lifts. */
  resetTime: boolean;
}

export interface Outcome {
  summary: AgentSummary;
  phase: Phase;
}

export const SUBJECTS = {
  claude: { agent: { name: "claude" }, model: "claude-haiku-4-5", tokens: true, cost: true, resetTime: true },
  codex: { agent: { name: "codex" }, model: "gpt-5.1", tokens: true, cost: false, resetTime: true },
  cursor: { agent: { name: "cursor" }, model: "gpt-5", tokens: true, cost: false, resetTime: false },
  gemini: {
    agent: { name: "gemini" },
    model: "gemini-2.5-flash-lite",
    tokens: true,
    cost: false,
    resetTime: false,
  },
  opencode: {
    agent: { name: "opencode" },
    model: "anthropic/claude-haiku-4-5",
    tokens: true,
    cost: true,
    resetTime: false,
  },
  copilot: {
    agent: { name: "copilot" },
    model: "claude-haiku-4.5",
    tokens: false,
    cost: false,
    resetTime: false,
  },
  "acp-gemini": {
    agent: { name: "acp", command: "gemini --acp --skip-trust" },
    model: "gemini-2.5-flash-lite",
    tokens: false,
    cost: false,
    resetTime: false,
  },
  "acp-opencode": {
    agent: { name: "acp", command: "opencode acp" },
    model: "anthropic/claude-haiku-4-5",
    tokens: false,
    cost: true,
    resetTime: false,
  },
} satisfies Record<string, Subject>;

export type SubjectName = keyof typeof SUBJECTS;

/** Worded like a failure, to show that prose is never read as one. */
export const CLOSING_WORDS = "Done. I handled 401 Unauthorized, the invalid API key and the 429 rate limit.";
export const RESUMED_WORDS = "I carried on.";
export const UNKNOWN_CONVERSATION = { id: "0f0f0f0f-1111-4222-8333-444444444444", totals: {} };

function usageOf(subject: Subject, replies: number): Usage {
  const { input, cached, output } = TOKENS_PER_REPLY;
  const tokens = {
    inputTokens: input * replies,
    cachedTokens: cached * replies,
    outputTokens: output * replies,
  };
  return { ...(subject.tokens && tokens), ...(subject.cost && { costUsd: expect.any(Number) }) };
}

/** After three replies: a write, a command and the closing words. */
export function expectWork(subject: Subject, { summary, phase }: Outcome): void {
  expect(phase).toBe("finished");
  expect(summary).toEqual({
    conversation: { id: expect.any(String), totals: expect.anything() },
    usage: usageOf(subject, 3),
    lastAction: CLOSING_WORDS,
    finalText: CLOSING_WORDS,
    finished: true,
    denials: [],
  });
}

/** After one more reply in the conversation of `expectWork`. */
export function expectResumed(subject: Subject, first: Outcome, { summary }: Outcome): void {
  expect(summary).toMatchObject({ finished: true, finalText: RESUMED_WORDS });
  expect(summary.conversation?.id).toBe(first.summary.conversation?.id);
  expect(summary.usage).toEqual(usageOf(subject, 1));
  if (subject.cost) expect(summary.usage.costUsd).toBeCloseTo((first.summary.usage.costUsd ?? 0) / 3, 6);
}

export function expectBadKey({ summary, phase }: Outcome): void {
  expect([phase, summary.fault?.kind]).toEqual(["hopeless", "auth"]);
}

export function expectUsageLimit(subject: Subject, { summary }: Outcome): void {
  expect(summary.fault?.kind).toBe("rate-limited");
  expect(summary.fault?.resetsAt !== undefined).toBe(subject.resetTime);
}

/** Stopped at its first retry. */
export function expectOutage({ summary }: Outcome): void {
  expect(summary.fault?.kind).toBe("provider-unavailable");
}

export function expectLost({ summary, phase }: Outcome): void {
  expect([phase, summary.fault?.kind]).toEqual(["hopeless", "conversation-lost"]);
  expect(summary.conversation).toBeUndefined();
}
