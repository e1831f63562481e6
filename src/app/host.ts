import type { Listener } from "../engine/run-log.ts";
import type { Sink } from "../outbox/sink.ts";

/** What a face, such as the command line, lends to an operation. */
export interface Host {
  /** A line of progress for the user. */
  notify(line: string): void;
  /** A piece of a transcript. */
  stream(text: string): Promise<void>;
  onEvent: Listener;
  /** Called once the operation knows which run it is about to work on or follow. */
  onRun(run: string, how: "own" | "follow"): void;
  /** Present when a person is there to ask. */
  confirm?(question: string): Promise<boolean>;
  /** Aborts when the user asks to stop. Until this is called, stopping simply ends the process. */
  catchInterrupt(): AbortSignal;
  /** The caller's own sinks, by name. Each hears of the run that it starts. */
  sinks?: Record<string, Sink>;
}

/** For a caller that wants only the result, and never asks to stop. */
export const SILENT_HOST: Host = {
  notify() {},
  async stream() {},
  onEvent() {},
  onRun() {},
  catchInterrupt: () => new AbortController().signal,
};
