import { formatOf } from "./adapters/index.ts";
import { shortLine } from "./stream/bounded-text.ts";
import type { AgentEvent } from "./stream/events.ts";
import { parseRecord } from "./stream/json.ts";
import type { AgentChoice } from "./types.ts";

/** Turns a transcript into text for a person. The caller still makes control characters safe to show. */
export interface TranscriptRenderer {
  /** Undefined when the line shows nothing, or nothing yet. */
  render(line: string): string | undefined;
  /** What is held back of a message that arrives in pieces. Call it at the transcript's end. */
  flush(): string | undefined;
}

const HELD_LIMIT = 4_096;

export function renderTranscript(agent: AgentChoice): TranscriptRenderer {
  const format = formatOf(agent);
  let held = "";
  let lastMessage = "";

  function release(): string[] {
    const text = held.trimEnd();
    held = "";
    return text === "" ? [] : [text];
  }

  function show(event: AgentEvent): string[] {
    if (event.kind !== "text") {
      const line = describeEvent(event);
      return line === undefined ? [] : [...release(), line];
    }
    if (event.partial === true) {
      held += event.text;
      return held.endsWith("\n") || held.length > HELD_LIMIT ? release() : [];
    }
    lastMessage = event.text;
    return [...release(), event.text.trimEnd()];
  }

  return {
    render(line) {
      const record = format === undefined ? undefined : parseRecord(line);
      if (format === undefined || record === undefined) return line;
      const events = format.readRecord(record);
      const isTerminal = events.some(({ kind }) => kind === "end");
      return joinLines(events.filter((event) => !(isTerminal && repeats(event, lastMessage))).flatMap(show));
    },
    flush: () => joinLines(release()),
  };
}

/** A terminal record repeats the last message, or in Cursor's format all of them. */
function repeats(event: AgentEvent, lastMessage: string): boolean {
  return event.kind === "text" && lastMessage !== "" && event.text.endsWith(lastMessage);
}

function describeEvent(event: AgentEvent): string | undefined {
  switch (event.kind) {
    case "tool-start":
      return event.action === undefined ? undefined : `> ${shortLine(event.action)}`;
    case "tool-end":
      if (event.refused === true) return "  denied";
      return event.error === undefined ? undefined : `  failed: ${shortLine(event.error)}`;
    case "denied":
      return `  denied: ${shortLine(event.action)}`;
    case "trouble":
      return `! ${event.fault.kind}: ${event.fault.message}`;
    case "end":
      return event.fault === undefined ? "= finished" : `= ${event.fault.kind}: ${event.fault.message}`;
    default:
      return undefined;
  }
}

function joinLines(lines: string[]): string | undefined {
  return lines.length === 0 ? undefined : lines.join("\n");
}
