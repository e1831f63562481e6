import { spawn } from "node:child_process";
import type { SinkConfigOf } from "../../config/sink-schema.ts";
import { messageOf } from "../../core/errors.ts";
import { createMask, type Environment } from "../../core/secrets.ts";
import { lastLine } from "../../core/text.ts";
import { sendSignal } from "../../process/reap.ts";
import type { Message, SendResult, Sink } from "../sink.ts";
import { fitText } from "./chat-text.ts";

// Well within what Linux allows for one variable. The whole text is on stdin.
const LONGEST_VARIABLE = 32_000;
const KEPT_ERROR_TEXT = 16_000;
// How `sh` says that it could not run the program at all.
const UNRUNNABLE = [126, 127];

export function createCommandSink(
  { command }: SinkConfigOf<"command">,
  environment: Environment,
  folder: string,
): Sink {
  return {
    findObstacle: () => undefined,
    paceOf: () => undefined,
    send: (message, signal) =>
      runCommand(command, { folder, environment }, message, signal).catch((error: unknown) => ({
        is: "refused",
        reason: `The command could not start: ${messageOf(error)}`,
      })),
  };
}

function runCommand(
  command: string,
  { folder, environment }: { folder: string; environment: Environment },
  message: Message,
  signal: AbortSignal,
): Promise<SendResult> {
  return new Promise((resolve, reject) => {
    // The notice is only ever data: in variables and on stdin, never in the script.
    const env = { ...environment, ...variablesOf(message) };
    const child = spawn("/bin/sh", ["-c", command], {
      cwd: folder,
      env,
      detached: true,
      stdio: ["pipe", "ignore", "pipe"],
    });
    const endGroup = (): void => void (child.pid !== undefined && sendSignal(-child.pid, "SIGKILL"));
    signal.addEventListener("abort", endGroup);

    let errors = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-KEPT_ERROR_TEXT);
    });
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(`${JSON.stringify(message)}\n`);
    child.on("error", reject).on("exit", (code) => {
      signal.removeEventListener("abort", endGroup);
      // Not on `close`, which waits for whatever the command left running with our pipe.
      setImmediate(() => {
        child.stderr.destroy();
        resolve(resultOf(code, lastLine(createMask(environment)(errors))));
      });
    });
  });
}

function resultOf(code: number | null, complaint: string): SendResult {
  if (code === 0) return { is: "sent" };
  if (code === null) return { is: "deferred", reason: "The command did not finish", mayHaveArrived: true };
  const reason = [`Exit code ${code}`, complaint].filter(Boolean).join(": ");
  return UNRUNNABLE.includes(code)
    ? { is: "refused", reason }
    : { is: "deferred", reason, mayHaveArrived: false };
}

function variablesOf(message: Message): Record<string, string> {
  const { id, kind, scope, gate = "", to } = message;
  return {
    PAWL_NOTICE_ID: id,
    PAWL_NOTICE_KIND: kind,
    PAWL_NOTICE_SCOPE: scope,
    PAWL_NOTICE_GATE: gate,
    PAWL_NOTICE_TEXT: fitText(message, LONGEST_VARIABLE, Buffer.byteLength),
    PAWL_NOTICE_CHANNEL: to.channel,
    PAWL_NOTICE_TARGET: to.target ?? "",
    PAWL_NOTICE_ACCOUNT: to.account ?? "",
    PAWL_NOTICE_MESSAGE_ID: to.messageId ?? "",
    PAWL_NOTICE_REPLY_TO: to.replyTo ?? "",
  };
}
