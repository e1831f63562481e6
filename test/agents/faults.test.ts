import { expect, test } from "vitest";
import { classifyError } from "../../src/agents/stream/faults.ts";
import { readResetTime } from "../../src/agents/stream/reset-time.ts";

test.each([
  ["Something broke.", 401, "auth"],
  ["Check your API key.", 503, "provider-unavailable"],
  ["unexpected status 401 Unauthorized", undefined, "auth"],
  ["exceeded retry limit, last status: 429 Too Many Requests", undefined, "rate-limited"],
  ["Quota exceeded. Check your plan and billing details.", undefined, "auth"],
  ["Missing environment variable: `SOME_KEY`.", undefined, "auth"],
  ["You’ve hit your usage limit.", undefined, "rate-limited"],
  ["Your credit balance is too low.", 400, "auth"],
  ["You exceeded your current quota (insufficient_quota).", 429, "auth"],
  ["stream disconnected before completion", undefined, "provider-unavailable"],
  ["The prompt is 401 tokens too long.", 400, "agent-crash"],
])("%s (status %s) is %s", (message, status, kind) => {
  expect(classifyError(message, status).kind).toBe(kind);
});

const NOW = new Date(2027, 2, 1, 10, 30, 20);

test.each([
  ["try again at 3:05 PM.", new Date(2027, 2, 1, 15, 6)],
  ["try again at 10:30 AM.", new Date(2027, 2, 1, 10, 31)],
  ["try again at 12:10 AM.", new Date(2027, 2, 2, 0, 11)],
  ["Try again at Mar 3rd, 2027 12:56 PM.", new Date(2027, 2, 3, 12, 57)],
  ["try again later.", undefined],
])("reads the reset time in '%s'", (message, reset) => {
  expect(readResetTime(message, NOW)).toBe(reset?.getTime());
});
