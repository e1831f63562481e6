import { createCommit } from "../git/commits.ts";
import type { Exchange } from "./exchange.ts";
import type { Parcel } from "./protocol.ts";

// An input holds two parcels, and JSON may double each. Temporal warns at 256 KB, and refuses 2 MB.
export const LARGEST_INLINE_BYTES = 48 * 1024;

const FILE = "parcel";

/** A text that is too large for a payload goes through the git remote. */
export async function packText(exchange: Exchange, text: string): Promise<Parcel> {
  const json = JSON.stringify(text);
  if (Buffer.byteLength(json) <= LARGEST_INLINE_BYTES) return { text };
  const { repository } = exchange;
  // As JSON, which has no NUL.
  const blob = await repository.git.line(["hash-object", "-w", "--stdin"], { input: json });
  const tree = await repository.git.line(["mktree"], { input: `100644 blob ${blob}\t${FILE}\n` });
  const commit = await createCommit(repository, { tree, message: "Data on its way between machines" });
  await exchange.publish([commit]);
  return { commit };
}

export async function unpackText(exchange: Exchange, parcel: Parcel): Promise<string> {
  if ("text" in parcel) return parcel.text;
  await exchange.obtain([parcel.commit]);
  return JSON.parse(await exchange.repository.git.text(["cat-file", "blob", `${parcel.commit}:${FILE}`]));
}

export function packValue(exchange: Exchange, value: unknown): Promise<Parcel> {
  return packText(exchange, JSON.stringify(value));
}

export async function unpackValue<T = unknown>(exchange: Exchange, parcel: Parcel): Promise<T> {
  return JSON.parse(await unpackText(exchange, parcel));
}
