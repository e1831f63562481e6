import { createReadStream, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { jobFile } from "./job.ts";
import { LineBuffer } from "./line-buffer.ts";

const POLL_MS = 100;

/** A job's output as whole lines, in bounded memory, for as long as more is expected. */
export async function* followOutput(folder: string, expectsMore: () => boolean): AsyncGenerator<string> {
  const file = jobFile(folder, "output");
  const buffer = new LineBuffer();
  let start = 0;
  for (let isLastPass = false; !isLastPass; ) {
    isLastPass = !expectsMore();
    for await (const chunk of existsSync(file) ? createReadStream(file, { start }) : []) {
      start += chunk.length;
      const lines = buffer.push(chunk);
      if (lines !== "") yield lines;
    }
    if (!isLastPass) await sleep(POLL_MS);
  }
  const rest = buffer.flush();
  if (rest !== "") yield rest;
}
