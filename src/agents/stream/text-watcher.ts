import type { Watcher } from "../../process/watcher.ts";
import type { AgentSummary } from "../types.ts";
import { appendTail, shortLine } from "./bounded-text.ts";

/** Watches a command that prints plain text. Any output is progress, and only its exit ends it. */
export function watchText(): Watcher<AgentSummary> {
  let tail = "";
  return {
    read(lines, stream) {
      if (stream === "stdout") tail = appendTail(tail, lines);
      return true;
    },
    phase: () => "working",
    summary() {
      const finalText = tail.trimEnd();
      const lastAction = shortLine(finalText.slice(finalText.lastIndexOf("\n") + 1));
      return { usage: {}, finalText, finished: false, denials: [], ...(lastAction !== "" && { lastAction }) };
    },
  };
}
