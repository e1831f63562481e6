import type { StreamFormat } from "../stream/events.ts";
export const copilotFormat: StreamFormat = { readRecord: () => [] };
