import { expect, test } from "vitest";
import { renderTranscript } from "../../src/agents/render-transcript.ts";

/** What a transcript of just this line shows. */
function renderLine(agent, line: string) {
  const renderer = renderTranscript(agent);
  const shown = [renderer.render(line), renderer.flush()].filter((text) => text !== undefined);
  return shown.length === 0 ? undefined : shown.join("\n");
}

const piece = (content: string): string =>
  JSON.stringify({ type: "message", role: "assistant", delta: true, content });

test("passes plain text and diagnostics through, and drops records that say nothing", () => {
  expect(renderLine({ name: "command", command: "x" }, '{"type":"result"}')).toBe('{"type":"result"}');
  expect(renderLine({ name: "claude" }, "A warning.")).toBe("A warning.");
  expect(renderLine({ name: "claude" }, '{"type":"tool_progress"}')).toBeUndefined();
});

test("names a fault", () => {
  const line = JSON.stringify({ type: "turn.failed", error: { message: "status 401" } });
  expect(renderLine({ name: "codex" }, line)).toBe("= auth: status 401");
});

test("joins the pieces of a message, and gives up what it holds at the end", () => {
  const renderer = renderTranscript({ name: "gemini" });
  const shown = ["One ", "line.\n", "Cut ", "short"].map((text) => renderer.render(piece(text)));
  expect([...shown, renderer.flush()]).toEqual([undefined, "One line.", undefined, undefined, "Cut short"]);
});

test("shows a piece at once when lines are rendered one by one", () => {
  expect(renderLine({ name: "gemini" }, piece("A piece"))).toBe("A piece");
});
