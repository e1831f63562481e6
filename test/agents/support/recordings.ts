import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { parseRecord } from "../../../src/agents/stream/json.ts";
import type { OutputLine } from "./run-agent.ts";

const STDERR_MARK = "stderr: ";

// Bulk that no adapter reads.
const DROPPED_FIELDS = new Set(
  `tools slash_commands terminal_slash_commands agents skills plugins capabilities memory_paths messaging_socket_path
  subagent_stats tool_use_result tool_result_meta modelUsage toolTelemetry requestFingerprint availableCommands
  transformedContent shellToolInfo metadata uuid parentId interactionId`.split(/\s+/),
);
const DROPPED_LINE =
  /^\s+at |"type":"(session\.background_tasks_changed|session\.skills_loaded|assistant\.\w+_delta)"/;

function fileOf(agent: string, scenario: string): string {
  return fileURLToPath(new URL(`../fixtures/${agent}/${scenario}.jsonl`, import.meta.url));
}

export function loadRecording(agent: string, scenario: string): OutputLine[] {
  const lines = readFileSync(fileOf(agent, scenario), "utf8").trimEnd().split("\n");
  return lines.map((line) =>
    line.startsWith(STDERR_MARK)
      ? { stream: "stderr", line: line.slice(STDERR_MARK.length) }
      : { stream: "stdout", line },
  );
}

/** Saves what a real program printed, trimmed, and with no folder of this machine in it. */
export function saveRecording(agent: string, scenario: string, output: OutputLine[], root: string): void {
  const lines = output
    .filter(({ line }) => line !== "" && !DROPPED_LINE.test(line))
    .map(({ stream, line }) => (stream === "stderr" ? STDERR_MARK + line : trimRecord(line)));
  const text = lines.join("\n").replaceAll(root.slice(1), "sample").replaceAll(process.cwd(), "/pawl");
  mkdirSync(dirname(fileOf(agent, scenario)), { recursive: true });
  writeFileSync(fileOf(agent, scenario), `${text}\n`);
}

function trimRecord(line: string): string {
  const record = parseRecord(line);
  if (record === undefined) return line;
  return JSON.stringify(record, (field, value: unknown) => (DROPPED_FIELDS.has(field) ? undefined : value));
}
