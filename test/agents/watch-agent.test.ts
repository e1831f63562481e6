import { describe, expect, test } from "vitest";
import type { Json } from "../../src/agents/stream/json.ts";
import type { AgentSummary, Conversation } from "../../src/agents/types.ts";
import { watchAgent } from "../../src/agents/watch-agent.ts";
import type { Watcher } from "../../src/process/watcher.ts";

type AgentWatcher = Watcher<AgentSummary>;

function watch(format: string, records: Json[] = [], resume?: Conversation): AgentWatcher {
  const watcher = watchAgent({ agent: { name: "command", command: "agent", format }, resume });
  feed(watcher, ...records);
  return watcher;
}

function feed(watcher: AgentWatcher, ...records: Json[]): boolean {
  return watcher.read(records.map((record) => `${JSON.stringify(record)}\n`).join(""), "stdout");
}

function says(text: string, message: Json = {}): Json {
  return { type: "assistant", message: { content: [{ type: "text", text }], ...message } };
}

function calls(id: string): Json {
  return {
    type: "assistant",
    message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: id } }] },
  };
}

function returns(id: string): Json {
  return { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id }] } };
}

const RESULT = { type: "result" };
const RETRY = { type: "system", subtype: "api_retry", error: "server_error", error_status: 500 };

describe("the terminal record", () => {
  test.each([
    ["claude", calls("open")],
    ["cursor", { type: "tool_call", subtype: "started", call_id: "open" }],
  ])("in %s's format may be minimal, with a tool call left open", (format, call) => {
    const watcher = watch(format, [call]);
    expect(watcher.phase()).toBe("in-tool");
    feed(watcher, RESULT);
    expect(watcher.phase()).toBe("finished");
    expect(watcher.summary()).toMatchObject({ finished: true, usage: {} });
    expect(watcher.summary().fault).toBeUndefined();
  });

  test.each(["claude", "cursor"])(
    "in %s's format is a crash if it fails, whatever the model said",
    (format) => {
      const failed = {
        ...RESULT,
        subtype: "success",
        is_error: true,
        result: "I hit a rate limit, status 429.",
      };
      expect(watch(format, [failed]).summary().fault?.kind).toBe("agent-crash");
    },
  );

  test("stands when chatter follows it", () => {
    const watcher = watch("cursor", [RESULT, says("More."), { type: "tool_call", subtype: "started" }]);
    watcher.read("Error: connection closed\n", "stderr");
    expect([watcher.phase(), watcher.summary().fault]).toEqual(["finished", undefined]);
  });

  test("gives way to another turn, whose result is the one that counts", () => {
    const result = (text: string, cost: number): Json => ({ ...RESULT, result: text, total_cost_usd: cost });
    const watcher = watch("claude", [result("First.", 1), { type: "system", subtype: "init" }]);
    expect(watcher.phase()).toBe("working");
    feed(watcher, result("Second.", 3));
    expect(watcher.summary()).toMatchObject({ finalText: "Second.", usage: { costUsd: 3 } });
  });

  test("is not what Gemini prints when it is stopped", () => {
    const summary = watch("gemini", [
      { ...RESULT, status: "error", error: { type: "FatalCancellationError" } },
    ]).summary();
    expect([summary.finished, summary.fault]).toEqual([false, undefined]);
  });

  test("is not read from stderr, nor from Codex's error records", () => {
    const watcher = watch("codex", [
      { type: "item.completed", item: { type: "error", message: "No metadata." } },
    ]);
    watcher.read('{"type":"turn.completed"}\n', "stderr");
    expect([watcher.phase(), watcher.summary().fault]).toEqual(["working", undefined]);
  });
});

describe("tool calls", () => {
  test("last until every one has returned", () => {
    const watcher = watch("claude", [calls("a"), calls("b"), returns("a")]);
    expect([watcher.phase(), watcher.summary().lastAction]).toEqual(["in-tool", "Bash b"]);
    feed(watcher, returns("b"));
    expect(watcher.phase()).toBe("working");
  });

  test("end with a result that was too long to arrive whole", () => {
    const watcher = watch("claude", [calls("a")]);
    watcher.read('{"type":"user","message":{"content":[{"tool_use_id":"a","content":"xxxx\n', "stdout");
    expect(watcher.phase()).toBe("working");
  });

  test("do not include Codex's to-do list", () => {
    expect(watch("codex", [{ type: "item.started", item: { id: "1", type: "todo_list" } }]).phase()).toBe(
      "working",
    );
  });
});

describe("retries", () => {
  test("are not progress, and stay a fault until there is some", () => {
    const watcher = watch("claude", [calls("subagent")]);
    expect(feed(watcher, RETRY, { type: "tool_progress" })).toBe(false);
    expect([watcher.phase(), watcher.summary().fault?.kind]).toEqual(["working", "provider-unavailable"]);
    expect(feed(watcher, says("Back."))).toBe(true);
    expect(watcher.summary().fault).toBeUndefined();
  });

  test("are hopeless after ten in a row, and not before", () => {
    const offline = { type: "error", message: "Reconnecting... waiting for network" };
    const message = { type: "item.completed", item: { type: "agent_message", text: "Back." } };
    const watcher = watch("codex", [...Array(9).fill(offline), message, ...Array(9).fill(offline)]);
    expect(watcher.phase()).toBe("working");
    feed(watcher, offline);
    expect([watcher.phase(), watcher.summary().fault?.kind]).toEqual(["hopeless", "provider-unavailable"]);
  });

  test.each([
    [1_000, "working"],
    [3_600_000, "hopeless"],
  ])("with a wait of %i ms are %s", (delay, phase) => {
    expect(watch("claude", [{ ...RETRY, error: "rate_limit", retry_delay_ms: delay }]).phase()).toBe(phase);
  });

  test.each([{ status: "allowed_warning" }, { status: "rejected", isUsingOverage: true }])(
    "do not include the limit notice %o",
    (info) => {
      expect(
        watch("claude", [{ type: "rate_limit_event", rate_limit_info: info }]).summary().fault,
      ).toBeUndefined();
    },
  );
});

describe("usage", () => {
  const usage = { input_tokens: 10, output_tokens: 2 };
  const resume = { id: "one", totals: { costUsd: 5 } };

  test("is kept while streaming, once for each request, and cost stays unknown", () => {
    const requests = Array.from({ length: 200 }, (_, index) => says("Part.", { id: `m${index}`, usage }));
    const watcher = watch(
      "claude",
      requests.flatMap((request) => [request, request]),
    );
    expect(watcher.summary().usage).toStrictEqual({ inputTokens: 2000, outputTokens: 400 });
  });

  test.each([
    ["goes on", "one", 7, 2],
    ["was counted afresh", "one", 3, 3],
    ["is another one", "two", 7, 7],
  ])("of a resumed conversation that %s is this invocation's share", (_, id, total, share) => {
    const summary = watch("claude", [{ ...RESULT, session_id: id, total_cost_usd: total }], resume).summary();
    expect(summary).toMatchObject({
      usage: { costUsd: share },
      conversation: { id, totals: { costUsd: total } },
    });
  });

  test("of a resumed conversation that says nothing is unknown, and its totals are kept", () => {
    const summary = watch("claude", [], resume).summary();
    expect([summary.usage, summary.conversation]).toStrictEqual([{}, resume]);
  });
});

describe("the summary", () => {
  test("stays small and plain, whatever is printed", () => {
    const long = `\u001b[31m${"x".repeat(100_000)} The end.`;
    const denials = Array.from({ length: 500 }, (_, index) => ({
      tool_name: `${index}${long.slice(0, 999)}`,
    }));
    const summary = watch("claude", [{ ...RESULT, result: long, permission_denials: denials }]).summary();
    expect(JSON.stringify(summary).length).toBeLessThan(24_000);
    expect(summary.finalText.endsWith("The end.")).toBe(true);
    expect(summary.denials.join()).not.toContain("\u001b");
  });

  test("takes no conversation id that would read as an option", () => {
    expect(watch("claude", [{ session_id: "--yolo" }]).summary().conversation).toBeUndefined();
  });

  test("joins the pieces of the last message only", () => {
    const piece = (content: string): Json => ({ type: "message", role: "assistant", delta: true, content });
    const records = [piece("Looking."), { type: "tool_use" }, piece("Which "), piece("port?")];
    expect(watch("gemini", records).summary().finalText).toBe("Which port?");
  });

  test("leaves out a subagent's words", () => {
    const records = [says("Mine."), { ...says("Theirs."), parent_tool_use_id: "a" }];
    expect(watch("claude", records).summary().finalText).toBe("Mine.");
  });

  test("of plain text is the end of stdout, with no fault and no terminal record", () => {
    const watcher = watch("text", [RESULT]);
    watcher.read(`${"x".repeat(100_000)}\nError: 429 rate limit\n`, "stdout");
    expect(watcher.read("A warning.\n", "stderr")).toBe(true);
    const { finalText, ...rest } = watcher.summary();
    expect(finalText.length).toBeLessThanOrEqual(16_384);
    expect(rest).toEqual({ usage: {}, finished: false, denials: [], lastAction: "Error: 429 rate limit" });
  });
});
