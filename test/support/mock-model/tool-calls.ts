import { shellQuote } from "../../../src/core/shell.ts";
import type { ToolCall } from "./types.ts";

const SHELL_WAIT_MS = 120_000;

/** A write, through whichever file tool the program offered, or else through its shell. */
export function callWrite(path: string, content: string, offered: string[]): ToolCall {
  const calls: ToolCall[] = [
    { name: "Write", input: { file_path: path, content } },
    { name: "write_file", input: { file_path: path, content } },
    { name: "write", input: { filePath: path, content } },
    { name: "create", input: { path, file_text: content } },
  ];
  const file = shellQuote(path);
  const command = `mkdir -p "$(dirname ${file})" && printf %s ${shellQuote(content)} > ${file}`;
  return calls.find((call) => offered.includes(call.name)) ?? callShell(command, offered);
}

export function callShell(command: string, offered: string[]): ToolCall {
  const execution = { cmd: command, login: false, yield_time_ms: SHELL_WAIT_MS };
  const script = `text(await tools.exec_command(${JSON.stringify(execution)}))`;
  const calls: ToolCall[] = [
    { name: "Bash", input: { command } },
    { name: "bash", input: { command, description: "Run a command" } },
    { name: "exec_command", input: execution },
    { name: "exec", input: `// @exec: {"yield_time_ms": ${SHELL_WAIT_MS}}\n${script}` },
  ];
  // Gemini withholds a tool that its policy denies. Calling it all the same shows the refusal.
  return (
    calls.find((call) => offered.includes(call.name)) ?? { name: "run_shell_command", input: { command } }
  );
}
