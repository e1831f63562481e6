import type { Environment } from "../../core/secrets.ts";
import type { MessageRef } from "../sink.ts";

export const NO_TARGET = "it has no target";

/** A token goes into a header or a path, which a space or a line break would leave. */
export function findBadVariable(environment: Environment, name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  const value = environment[name];
  if (!value) return `${name} is not set`;
  return /^[!-~]+$/.test(value)
    ? undefined
    : `${name} holds a space, a line break or a character outside ASCII`;
}

export interface ChatMessage {
  target: string;
  receipt: string;
  thread?: string;
  /** Whether Pawl sent it. */
  isOwn: boolean;
}

/** Where a message is, with the sink's own target in place of an absent one. */
export function withTarget({ id, to, receipt = "" }: MessageRef, sink: { target?: string }): ChatMessage {
  const target = to.target ?? sink.target ?? "";
  return { target, receipt, thread: to.replyTo ?? to.messageId, isOwn: id !== undefined };
}
