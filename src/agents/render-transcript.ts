import { formatOf } from "./adapters/index.ts";
import { shortLine } from "./stream/bounded-text.ts";
import type { AgentEvent } from "./stream/events.ts";
import { parseRecord } from "./stream/json.ts";
import type { AgentChoice } from "./types.ts";

/** Turns a transcript into text for a person. The caller still makes control characters safe to show. */
interface TranscriptRenderer {
  /** Undefined when the line shows nothing, or nothing yet. */
  render(line: string): string | undefined;
  /** What is held back of a message that arrives in pieces. Call it at the transcript's end. */
  flush(): string | undefined;
}

export const ENTRY_KINDS = ["output", "message", "tool", "tool-fault", "trouble", "end"] as const;

/** One thing that an agent said or did. `output` is a line that is no record of its format. */
export interface TranscriptEntry {
  kind: (typeof ENTRY_KINDS)[number];
  text: string;
}

interface TranscriptReader {
  read(line: string): TranscriptEntry[];
  /** What is held back of a message that arrives in pieces. */
  flush(): TranscriptEntry[];
}

const HELD_LIMIT = 4_096;
const PREFIXES = { output: "", message: "", tool: "> ", "tool-fault": "  ", trouble: "! ", end: "= " };

export function renderTranscript(agent: AgentChoice): TranscriptRenderer {
  const reader = readTranscript(agent);
  return { render: (line) => joinEntries(reader.read(line)), flush: () => joinEntries(reader.flush()) };
}

export function readTranscript(agent: AgentChoice): TranscriptReader {
  const format = formatOf(agent);
  let held = "";
  let lastMessage = "";

  function flush(): TranscriptEntry[] {
    const text = held.trimEnd();
    held = "";
    return text === "" ? [] : [{ kind: "message", text }];
  }

  function show(event: AgentEvent): TranscriptEntry[] {
    if (event.kind !== "text") {
      const entry = describeEvent(event);
      return entry === undefined ? [] : [...flush(), entry];
    }
    if (event.partial === true) {
      held += event.text;
      return held.endsWith("\n") || held.length > HELD_LIMIT ? flush() : [];
    }
    lastMessage = event.text;
    return [...flush(), { kind: "message", text: event.text.trimEnd() }];
  }

  function read(line: string): TranscriptEntry[] {
    const record = format === undefined ? undefined : parseRecord(line);
    if (format === undefined || record === undefined) return [{ kind: "output", text: line }];
    const events = format.readRecord(record);
    const isTerminal = events.some(({ kind }) => kind === "end");
    return events.filter((event) => !(isTerminal && repeats(event, lastMessage))).flatMap(show);
  }
  return { read, flush };
}

/** A terminal record repeats the last message, or in Cursor's format all of them. */
function repeats(event: AgentEvent, lastMessage: string): boolean {
  return event.kind === "text" && lastMessage !== "" && event.text.endsWith(lastMessage);
}

function describeEvent(event: AgentEvent): TranscriptEntry | undefined {
  switch (event.kind) {
    case "tool-start":
      return event.action === undefined ? undefined : { kind: "tool", text: shortLine(event.action) };
    case "tool-end":
      if (event.refused === true) return { kind: "tool-fault", text: "denied" };
      if (event.error === undefined) return undefined;
      return { kind: "tool-fault", text: `failed: ${shortLine(event.error)}` };
    case "denied":
      return { kind: "tool-fault", text: `denied: ${shortLine(event.action)}` };
    case "trouble":
      return { kind: "trouble", text: `${event.fault.kind}: ${event.fault.message}` };
    case "end":
      return { kind: "end", text: event.fault ? `${event.fault.kind}: ${event.fault.message}` : "finished" };
    default:
      return undefined;
  }
}

function joinEntries(entries: TranscriptEntry[]): string | undefined {
  return entries.length === 0 ? undefined : entries.map(({ kind, text }) => PREFIXES[kind] + text).join("\n");
}
