import { describe, expect, test } from "vitest";
import { adapterOf } from "../../src/agents/adapters/index.ts";
import { renderTranscript } from "../../src/agents/render-transcript.ts";
import type { AgentChoice, Conversation } from "../../src/agents/types.ts";
import { watchAgent } from "../../src/agents/watch-agent.ts";
import type { Phase } from "../../src/process/watcher.ts";
import {
  CLOSING_WORDS,
  expectBadKey,
  expectLost,
  expectOutage,
  expectResumed,
  expectUsageLimit,
  expectWork,
  type Outcome,
  SUBJECTS,
  UNKNOWN_CONVERSATION,
} from "./support/conformance.ts";
import { loadRecording } from "./support/recordings.ts";
import type { OutputLine } from "./support/run-agent.ts";

function replay(
  agent: AgentChoice,
  output: OutputLine[],
  resume?: Conversation,
): Outcome & { phases: Phase[] } {
  const watcher = watchAgent({ agent, resume });
  const phases = output.map(({ line, stream }) => {
    watcher.read(`${line}\n`, stream);
    return watcher.phase();
  });
  return { summary: watcher.summary(), phase: watcher.phase(), phases };
}

/** A record with each value in turn replaced by ones of other types. */
function corruptions(value: unknown): unknown[] {
  const wrong = [null, -1, "text", [], [null], {}];
  if (typeof value !== "object" || value === null) return wrong;
  const deeper = Object.entries(value).flatMap(([key, inner]) =>
    corruptions(inner).map((bad) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: bad })),
  );
  return [...wrong, ...deeper];
}

describe.each(Object.entries(SUBJECTS))("the stream of %s", (name, subject) => {
  const { agent } = subject;
  const play = (scenario: string, resume?: Conversation): ReturnType<typeof replay> =>
    replay(agent, loadRecording(name, scenario), resume);

  test("shows work, and no fault in its prose", () => expectWork(subject, play("work")));

  test("is in a tool call for a while, and finished only at its end", () => {
    const { phases } = play("work");
    expect(phases).toContain("in-tool");
    expect(new Set(phases.slice(phases.indexOf("finished")))).toEqual(new Set(["finished"]));
  });

  test("names its conversation before its first tool call ends", () => {
    const start = loadRecording(name, "work").slice(0, play("work").phases.indexOf("in-tool") + 1);
    expect(replay(agent, start).summary).toMatchObject({ finished: false, conversation: expect.anything() });
  });

  test("counts nothing twice when resumed", () => {
    const first = play("work");
    expectResumed(subject, first, play("resumed", first.summary.conversation));
  });

  test("shows a bad key", () => expectBadKey(play("bad-key")));
  test("shows a lost conversation", () => expectLost(play("lost", UNKNOWN_CONVERSATION)));
  test.skipIf(name === "acp-opencode")("shows a usage limit", () =>
    expectUsageLimit(subject, play("usage-limit")),
  );
  test.skipIf(agent.name === "acp")("shows an outage", () => expectOutage(play("outage")));

  test.runIf(adapterOf(agent).restrictable || name === "cursor")("shows what was denied", () => {
    const { summary } = play("denied");
    expect(summary.denials.join("\n")).toContain("other.txt");
    expect(summary.fault).toBeUndefined();
  });

  test.skipIf(agent.name === "acp")("reads the same when a command prints it", () => {
    expectWork(subject, replay({ name: "command", command: "x", format: name }, loadRecording(name, "work")));
  });

  test("never makes the watcher throw, whatever the types of its fields", () => {
    const recorded = ["work", "bad-key"].flatMap((scenario) => loadRecording(name, scenario));
    const records = recorded.filter(({ stream }) => stream === "stdout").map(({ line }) => JSON.parse(line));
    const lines = records.flatMap(corruptions).map((record) => JSON.stringify(record));
    const { summary } = replay(agent, [{ stream: "stdout", line: lines.join("\n") }]);
    for (const amount of Object.values(summary.usage)) expect(amount).toBeGreaterThanOrEqual(0);
  });

  test("renders as tool calls and one closing message", () => {
    const renderer = renderTranscript(agent);
    const stdout = loadRecording(name, "work").filter(({ stream }) => stream === "stdout");
    const lines = stdout.flatMap(({ line }) => renderer.render(line)?.split("\n") ?? []);
    expect(lines).toEqual([
      expect.stringMatching(/^> /),
      expect.stringMatching(/^> /),
      CLOSING_WORDS,
      "= finished",
    ]);
  });
});
