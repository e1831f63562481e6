import { spawn } from "node:child_process";
import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SinkConfigOf } from "../../config/sink-schema.ts";
import { messageOf } from "../../core/errors.ts";
import { createMask, type Environment } from "../../core/secrets.ts";
import { lastLine } from "../../core/text.ts";
import { sendSignal } from "../../process/reap.ts";
import type { Message, MessageRef, Reading, SendResult, Sink } from "../sink.ts";
import { fitText } from "./chat-text.ts";

// Well within what Linux allows for one variable. The whole text is on stdin.
const LONGEST_VARIABLE = 32_000;
const KEPT_TEXT = 64_000;
// How `sh` says that it could not run the program at all.
const UNRUNNABLE = [126, 127];
// What a sender leaves running may go on printing after our pipe has closed.
const DISCARD_OUTPUT = "exec >/dev/null; ";

export function createCommandSink(
  { command, readCommand }: SinkConfigOf<"command">,
  environment: Environment,
  folder: string,
): Sink {
  const run = (script: string, variables: Environment, input: unknown, signal: AbortSignal): Promise<Exit> =>
    runCommand(script, { folder, environment: { ...environment, ...variables } }, input, signal);
  return {
    findObstacle: () => undefined,
    paceOf: () => undefined,
    send: (message, signal) =>
      run(DISCARD_OUTPUT + command, variablesOf(message), message, signal).then(
        resultOf,
        (error: unknown) => ({
          is: "refused",
          reason: `The command could not start: ${messageOf(error)}`,
        }),
      ),
    async readBack(message, signal) {
      if (readCommand === undefined) return { is: "unsupported", reason: "The sink has no readCommand" };
      const variables = { ...addressOf(message), PAWL_NOTICE_RECEIPT: message.receipt ?? "" };
      return run(readCommand, variables, message, signal).then(readingOf, (error: unknown) => ({
        is: "unreachable",
        reason: `The readCommand could not start: ${messageOf(error)}`,
      }));
    },
  };
}

interface Exit {
  code: number | null;
  output: string;
  complaint: string;
}

async function runCommand(
  command: string,
  { folder, environment }: { folder: string; environment: Environment },
  input: unknown,
  signal: AbortSignal,
): Promise<Exit> {
  // The notice is only ever data: in variables and on stdin, never in the script.
  const child = spawn("/bin/sh", ["-c", command], { cwd: folder, env: environment, detached: true });
  const endGroup = (): void => void (child.pid !== undefined && sendSignal(-child.pid, "SIGKILL"));
  signal.addEventListener("abort", endGroup);
  const kept = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      kept[stream] = (kept[stream] + text).slice(-KEPT_TEXT);
    });
  }
  // A command need not read its input.
  child.stdin.on("error", () => {}).end(`${JSON.stringify(input)}\n`);

  // Not `close`, which waits for whatever the command left running with our pipes.
  await once(child, "exit").finally(() => signal.removeEventListener("abort", endGroup));
  // An exit may be seen before the last output. The second turn has a poll of the pipes before it.
  await nextTurn();
  await nextTurn();
  child.stdout.destroy();
  child.stderr.destroy();
  const complaint = lastLine(createMask(environment)(kept.stderr));
  return { code: child.exitCode, output: kept.stdout, complaint };
}

/** A `readCommand` prints the message's text, or nothing if the message is gone. */
function readingOf({ code, output, complaint }: Exit): Reading {
  if (code !== 0) return { is: "unreachable", reason: `The readCommand failed: ${complaint || code}` };
  return output.trim() === "" ? { is: "gone" } : { is: "found", text: output };
}

function resultOf({ code, complaint }: Exit): SendResult {
  if (code === 0) return { is: "sent" };
  if (code === null) return { is: "deferred", reason: "The command did not finish", mayHaveArrived: true };
  const reason = [`Exit code ${code}`, complaint].filter(Boolean).join(": ");
  return UNRUNNABLE.includes(code)
    ? { is: "refused", reason }
    : { is: "deferred", reason, mayHaveArrived: false };
}

function variablesOf(message: Message): Record<string, string> {
  const { kind, scope, gate = "" } = message;
  return {
    ...addressOf(message),
    PAWL_NOTICE_KIND: kind,
    PAWL_NOTICE_SCOPE: scope,
    PAWL_NOTICE_GATE: gate,
    PAWL_NOTICE_TEXT: fitText(message, LONGEST_VARIABLE, Buffer.byteLength),
  };
}

function addressOf({ id = "", to }: MessageRef): Record<string, string> {
  return {
    PAWL_NOTICE_ID: id,
    PAWL_NOTICE_CHANNEL: to.channel,
    PAWL_NOTICE_TARGET: to.target ?? "",
    PAWL_NOTICE_ACCOUNT: to.account ?? "",
    PAWL_NOTICE_MESSAGE_ID: to.messageId ?? "",
    PAWL_NOTICE_REPLY_TO: to.replyTo ?? "",
  };
}
