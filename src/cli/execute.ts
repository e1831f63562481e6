import { resolve } from "node:path";
import type { Command } from "commander";
import type { Host } from "../app/host.ts";
import { respellRun } from "../app/runs/locate-plan.ts";
import type { Operation } from "../operations/operation.ts";
import { EXIT } from "./exit-codes.ts";
import { printJson, printProgress, printResult, streamResult } from "./output.ts";

interface Face<Input, Output> {
  operation: Operation<Input, Output>;
  /** The positional arguments, by name. The flags are added to them. */
  input?: Record<string, unknown>;
  /** Its flags only choose how the result is shown. */
  ignoresFlags?: boolean;
  render(output: Output): string;
  exitCode?(output: Output): number;
  /** Changes the JSON document. */
  document?(output: Output): unknown;
  host?: Partial<Host>;
}

export interface GlobalOptions {
  root?: string;
  json?: boolean;
}

export function folderOf(command: Command): string {
  return resolve(command.optsWithGlobals<GlobalOptions>().root ?? ".");
}

/** Calls one operation, and prints its result for a person or as one JSON document. */
export async function execute<Input, Output>(command: Command, face: Face<Input, Output>): Promise<Output> {
  const { invoke } = await import("../operations/operation.ts");
  const host: Host = {
    notify: printProgress,
    stream: streamResult,
    onEvent() {},
    onRun() {},
    catchInterrupt,
    ...face.host,
  };
  const input = { ...(face.ignoresFlags ? {} : command.opts()), ...face.input };
  if (typeof input.run === "string") input.run = respellRun(folderOf(command), input.run);
  const output = await invoke(face.operation, input, folderOf(command), host);
  if (command.optsWithGlobals<GlobalOptions>().json) printJson(face.document?.(output) ?? output);
  else printResult(face.render(output));
  process.exitCode = face.exitCode?.(output) ?? EXIT.done;
  return output;
}

/** The first signal asks for an orderly stop. The second leaves at once; the next start picks up after it. */
export function catchInterrupt(farewell = "Stopping the agents and saving their work."): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      if (controller.signal.aborted) {
        printProgress("Leaving at once. Nothing is lost: run the same command again to resume.");
        process.exit(EXIT.notDone);
      }
      printProgress(`${farewell} Press Ctrl-C again to leave at once.`);
      controller.abort(`Interrupted by ${signal}.`);
    });
  }
  return controller.signal;
}
