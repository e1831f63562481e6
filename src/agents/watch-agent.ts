import type { ActionPatterns } from "../core/action-classes.ts";
import type { Watcher } from "../process/watcher.ts";
import { formatOf } from "./adapters/index.ts";
import { RecordWatcher } from "./stream/record-watcher.ts";
import { watchText } from "./stream/text-watcher.ts";
import type { AgentChoice, AgentSummary, Conversation } from "./types.ts";

export interface WatchRequest {
  agent: AgentChoice;
  resume?: Conversation;
  /** A command that matches one of these ends the invocation. */
  guarded?: ActionPatterns;
}

export function watchAgent({ agent, resume, guarded }: WatchRequest): Watcher<AgentSummary> {
  const format = formatOf(agent);
  return format === undefined ? watchText() : new RecordWatcher(format, resume, guarded);
}
