import { join } from "node:path";
import { digestOf } from "../../core/digest.ts";
import { SECOND } from "../../core/duration.ts";
import { readRecord, saveIfPossible } from "../../process/files.ts";
import type { GitHubAddress } from "./locate-github.ts";

interface Cached {
  key: string;
  etag: string;
  headers: Record<string, string>;
  body: string;
}

const TIMEOUT_MS = 30 * SECOND;

// Three hex digits name a slot, so the cache never holds more than 4,096 answers.
const SLOT_DIGITS = 3;

/**
 * Asks only whether an answer has changed, which GitHub does not count against the rate limit.
 * The answers are on disk, as each tick is a process of its own.
 */
export function createConditionalFetch({ api, token }: GitHubAddress, folder: string): typeof fetch {
  return async (input, init = {}) => {
    const url = String(input);
    // The address of a next page comes from the server, and the token goes with it.
    if (new URL(url).origin !== new URL(api).origin) throw new Error(`it pointed to ${new URL(url).origin}`);

    const key = digestOf([url, token], 32);
    const file = join(folder, `${key.slice(0, SLOT_DIGITS)}.json`);
    const slot = init.method === "GET" ? readCached(file) : undefined;
    const cached = slot?.key === key ? slot : undefined;
    const headers = new Headers(init.headers);
    if (cached !== undefined) headers.set("if-none-match", cached.etag);

    const response = await fetch(url, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status === 304 && cached !== undefined) return replay(cached, url);
    if (response.status !== 200 || !response.headers.get("content-type")?.includes("json")) return response;

    // Read here, as Octokit takes a body that breaks off for an empty one.
    const answer = await readAnswer(response);
    if (init.method === "GET" && answer.etag !== "") saveIfPossible(file, { key, ...answer });
    return replay(answer, url);
  };
}

/** Octokit's paging reads a response's address, which the constructor cannot set. */
function replay({ body, headers }: Omit<Cached, "key">, url: string): Response {
  return Object.defineProperty(new Response(body, { headers }), "url", { value: url });
}

async function readAnswer(response: Response): Promise<Omit<Cached, "key">> {
  const read = (name: string): string => response.headers.get(name) ?? "";
  const headers = { "content-type": read("content-type"), link: read("link") };
  return { etag: read("etag"), headers, body: await response.text() };
}

/** A power cut may leave a slot torn. It is then only a miss. */
function readCached(file: string): Cached | undefined {
  try {
    return readRecord<Cached>(file);
  } catch {
    return undefined;
  }
}
