import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../config/places.ts";
import { sha256 } from "../core/digest.ts";
import { safeName } from "../core/names.ts";
import type { Report } from "../core/work.ts";

export function windowFolder({ state }: Places, window: string): string {
  return join(state, "windows", safeName(window));
}

export function windowLogFile(places: Places, window: string): string {
  return join(windowFolder(places, window), "log.txt");
}

/** Keeps what a proof rests on beside its window, where no clean-up of a run removes it. */
export function keepForProof(places: Places, window: string, content: string | Buffer): Report {
  const folder = join(windowFolder(places, window), "proofs");
  const digest = sha256(content);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, digest), content);
  return { file: join(folder, digest), digest };
}
