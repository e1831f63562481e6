import { expect, test } from "vitest";
import { renderLine, renderTranscript } from "../../src/agents/render-transcript.ts";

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
