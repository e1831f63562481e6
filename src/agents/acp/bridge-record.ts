import type { SessionUpdate, StopReason } from "@agentclientprotocol/sdk";

/** A line of the bridge's output. The last is `result`, `error` or `lost`, unless the agent died. */
export type BridgeRecord =
  | { type: "session"; sessionId: string }
  | { type: "update"; update: SessionUpdate }
  | { type: "denied"; title: string }
  | { type: "result"; stopReason: StopReason }
  | { type: "error"; message: string; code?: number }
  /** The conversation to resume cannot be loaded. */
  | { type: "lost"; message: string };

export function print(record: BridgeRecord): void {
  process.stdout.write(`${JSON.stringify(record)}\n`);
}
