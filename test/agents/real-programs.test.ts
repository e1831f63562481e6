import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { inOrder, LIMIT_SECONDS, type Reply } from "../support/mock-model/index.ts";
import {
  CLOSING_WORDS,
  expectBadKey,
  expectLost,
  expectOutage,
  expectResumed,
  expectUsageLimit,
  expectWork,
  RESUMED_WORDS,
  SUBJECTS,
  UNKNOWN_CONVERSATION,
} from "./support/conformance.ts";
import { REAL_SUBJECTS, startSession, TEST_ALL } from "./support/real-session.ts";
import { createRig, git } from "./support/rig.ts";

const WORK = inOrder(
  { write: "a.txt", content: "a\n" },
  { shell: "node -p 6*7 > b.txt" },
  { text: CLOSING_WORDS },
);

function untilResumed(reply: Reply): Reply {
  return (request) => (request.text.includes("Carry on.") ? { text: RESUMED_WORDS } : reply(request));
}

describe.each(REAL_SUBJECTS)("the real %s", (name) => {
  const subject = SUBJECTS[name];
  // The protocol has no message for a retry, so these would wait for the agent to give up.
  const hidesRetries = subject.agent.name === "acp";

  test("does work, leaves no litter, and resumes without counting anything twice", async () => {
    const rig = createRig();
    const session = await startSession(name, rig, untilResumed(WORK));
    const first = await session.run({ prompt: "Write two files.", recordAs: "work" });
    expectWork(subject, first);
    expect(git(rig.places.workspace, "status", "--short")).toBe("?? a.txt\n?? b.txt\n");

    const resume = first.summary.conversation;
    expectResumed(subject, first, await session.run({ prompt: "Carry on.", resume, recordAs: "resumed" }));
    expect(session.model.requests.at(-1)?.text).toContain("Write two files.");
  });

  test("resumes after being stopped, and can still write", async () => {
    const stopping = new AbortController();
    const stop = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
    const session = await startSession(name, createRig(), ({ text, toolResults }) => {
      if (toolResults === 0) return { write: "a.txt", content: "a\n" };
      if (text.includes("b.txt")) return { text: RESUMED_WORDS };
      if (text.includes("Carry on.")) return { shell: "touch b.txt" };
      stopping.abort();
      return { hang: true };
    });
    const first = await session.run({ prompt: "Write two files.", stop });
    expect(first.summary.conversation).toBeDefined();

    const second = await session.run({ prompt: "Carry on.", resume: first.summary.conversation });
    // Gemini erases a turn that is stopped, and here that is the whole conversation.
    if (name === "gemini") return expectLost(second);
    expect(second.summary.finalText).toBe(RESUMED_WORDS);
    expect(session.model.requests.at(-1)?.text).toContain("Write two files.");
    expect([session.has("a.txt"), session.has("b.txt")]).toEqual([true, true]);
    if (name === "claude") expect(second.summary.usage.outputTokens).toBe(80);
  });

  test("asks for the model that it is given, and gives up on a bad key without sitting through the retries", async () => {
    // A fourth request gets no answer, so the fault has to show by then.
    const session = await startSession(name, createRig(), () =>
      session.model.requests.length <= 3 ? { error: "bad-key" } : { hang: true },
    );
    expectBadKey(
      await session.run({ agent: { ...subject.agent, model: subject.model }, recordAs: "bad-key" }),
    );
    expect(session.model.requests[0]?.model).toBe(subject.model.replace("anthropic/", ""));
  });

  test.skipIf(name === "acp-opencode")("reports a usage limit", async () => {
    const session = await startSession(name, createRig(), () => ({ error: "usage-limit" }));
    if (name === "claude") {
      // Only a subscription is told when its limit lifts.
      delete session.env.ANTHROPIC_API_KEY;
      session.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
    }
    // Codex names a time of day, which means one moment only in a shared zone with no summer time.
    session.env.TZ = "UTC";
    vi.stubEnv("TZ", "UTC");
    onTestFinished(() => void vi.unstubAllEnvs());
    const began = Date.now();
    const run = await session.run({ until: ({ fault }) => fault !== undefined, recordAs: "usage-limit" });
    expectUsageLimit(subject, run);
    if (subject.resetTime)
      expect(run.summary.fault?.resetsAt).toBeGreaterThan(began + (LIMIT_SECONDS - 1) * 1000);
  });

  // Codex retries in silence for several seconds before it says anything.
  test.skipIf(hidesRetries || !TEST_ALL)("reports an outage while it retries", async () => {
    const session = await startSession(name, createRig(), () => ({ error: "server" }));
    expectOutage(await session.run({ until: ({ fault }) => fault !== undefined, recordAs: "outage" }));
  });

  test("reports a conversation that it does not know", async () => {
    const session = await startSession(name, createRig(), WORK);
    expectLost(await session.run({ resume: UNKNOWN_CONVERSATION, recordAs: "lost" }));
  });

  test("gets a prompt of over 1 MB", async () => {
    const prompt = `${"A line of context.\n".repeat(58_000)}The very end.`;
    const session = await startSession(name, createRig(), () => ({ text: "Read." }));
    expect((await session.run({ prompt })).summary.finalText).toBe("Read.");
    const sent = session.model.requests[0]?.text ?? "";
    const file = /Read them in (\S+) and follow/.exec(sent)?.[1];
    expect((file === undefined ? sent : readFileSync(file, "utf8")).includes(prompt)).toBe(true);
  });
});

test("the real claude stops itself at its budget", async () => {
  const session = await startSession("claude", createRig(), WORK);
  const { summary } = await session.run({ budgetUsd: 0.001 });
  expect(summary.fault?.kind).toBe("budget");
  expect(summary.usage.costUsd).toBeGreaterThan(0.001);
  expect(session.model.requests).toHaveLength(1);
});

test.each(["claude", "codex"] as const)(
  "the real %s reads an empty account as a person's job",
  async (name) => {
    const session = await startSession(name, createRig(), () => ({ error: "no-credit" }));
    expectBadKey(await session.run());
  },
);
