import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import type { AgentSummary } from "../../agents/types.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { readProgress } from "../../process/jobs/adopt-job.ts";
import { jobFile } from "../../process/jobs/job.ts";
import type { Exchange } from "../exchange.ts";
import { packText } from "../parcels.ts";
import type { Beat, Chunk, Parcel } from "../protocol.ts";

const TAIL_BYTES = 8 * 1024;
const LARGEST_CHUNK_BYTES = 128 * 1024;

export function readChunk(folder: string, offset: number): Chunk {
  const buffer = Buffer.alloc(Math.max(0, Math.min(LARGEST_CHUNK_BYTES, sizeOf(folder) - offset)));
  if (buffer.length === 0) return { offset, bytes: "" };
  const descriptor = openSync(jobFile(folder, "output"), "r");
  try {
    const length = readSync(descriptor, buffer, { position: offset });
    return { offset, bytes: buffer.toString("base64", 0, length) };
  } finally {
    closeSync(descriptor);
  }
}

/** How the agent is getting on, for a heartbeat. The supervisor has already masked all of it. */
export function observeAgent(folder: string): Beat {
  if (!hasStarted(folder)) return {};
  const { usage, lastAction } = readProgress<AgentSummary>(folder) ?? {};
  return { usage, lastAction, tail: readChunk(folder, Math.max(0, sizeOf(folder) - TAIL_BYTES)) };
}

/** Undefined if no agent started. */
export async function packTranscript(exchange: Exchange, folder: string): Promise<Parcel | undefined> {
  if (!hasStarted(folder)) return undefined;
  return packText(exchange, readTextIfPresent(jobFile(folder, "output")) ?? "");
}

function hasStarted(folder: string): boolean {
  return existsSync(jobFile(folder, "started"));
}

function sizeOf(folder: string): number {
  return statSync(jobFile(folder, "output"), { throwIfNoEntry: false })?.size ?? 0;
}
