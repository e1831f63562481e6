import type { Usage } from "../../core/usage.ts";
import type { Fault } from "../types.ts";
import { asObject, asText, type Json } from "./json.ts";

/** What a line of any agent's output means. Both the watcher and the transcript are built on these. */
export type AgentEvent =
  /** Work starts, or starts again after a terminal record. */
  | { kind: "begin" }
  | { kind: "conversation"; id: string }
  /** A whole message, or with `partial` the next piece of one. */
  | { kind: "text"; text: string; partial?: boolean }
  /** `command`: the whole script, for a call to the shell. */
  | { kind: "tool-start"; id: string; action?: string; command?: string }
  /** The script of a call that began without it. */
  | { kind: "tool-command"; id: string; command?: string }
  /** `refused`: a permission rule stopped the call. */
  | { kind: "tool-end"; id: string; error?: string; refused?: boolean }
  /** A refusal that is reported apart from its call. */
  | { kind: "denied"; action: string }
  | UsageEvent
  /** The provider failed, and the agent may yet recover. */
  | { kind: "trouble"; fault: Fault }
  /** The terminal record. */
  | { kind: "end"; fault?: Fault };

export type UsageEvent =
  /** One model request so far. A later report with the same id replaces it, and `spent` replaces them all. */
  | { kind: "spending"; id: string; usage: Usage }
  /** What was spent since the last event of this kind. */
  | { kind: "spent"; usage: Usage }
  /** Running totals of the whole conversation, earlier invocations included. */
  | { kind: "totals"; usage: Usage };

/** How to read one program's output. Both readers are pure. */
export interface StreamFormat {
  readRecord(record: Json): AgentEvent[];
  /** Reads a line of stderr, for what the program says nowhere else. */
  readDiagnostic?(line: string): AgentEvent[];
}

export function conversationEvents(value: unknown): AgentEvent[] {
  const id = asText(value);
  return id === undefined ? [] : [{ kind: "conversation", id }];
}

export function textEvents(value: unknown, partial = false): AgentEvent[] {
  const text = asText(value);
  return text === undefined ? [] : [{ kind: "text", text, partial }];
}

const SUBJECT_FIELDS = ["command", "file_path", "filePath", "path", "pattern", "url", "query", "description"];

/** Names a tool call by its tool and the argument that says most about it. */
export function describeTool(name: unknown, input: unknown): string {
  const fields = asObject(input);
  const subject = SUBJECT_FIELDS.map((field) => asText(fields[field])).find((value) => value !== undefined);
  const tool = asText(name) ?? "tool";
  return subject === undefined ? tool : `${tool} ${subject}`;
}

export function startTool(id: string, name: unknown, input: unknown): AgentEvent {
  return {
    kind: "tool-start",
    id,
    action: describeTool(name, input),
    command: asText(asObject(input).command),
  };
}
