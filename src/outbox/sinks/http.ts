import { SECOND } from "../../core/duration.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { Reading, SendResult } from "../sink.ts";

export interface Reply {
  status: number;
  /** Undefined unless it is JSON. */
  body: unknown;
  retryAfterMs?: number;
}

interface JsonRequest {
  url: string;
  /** Sent as a bearer token. */
  token?: string;
  headers?: Record<string, string>;
  /** Absent: the request is a GET. */
  body?: unknown;
}

const LONGEST_REPLY = 64 * 1024;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "EHOSTUNREACH"];

export function postJson(
  request: JsonRequest,
  signal: AbortSignal,
  interpret: (reply: Reply) => SendResult,
): Promise<SendResult> {
  return exchange(request, signal).then((reply) =>
    "status" in reply ? interpret(reply) : { is: "deferred", ...reply },
  );
}

/** For reading a message back. */
export function askJson(
  request: JsonRequest,
  signal: AbortSignal,
  interpret: (reply: Reply) => Reading,
): Promise<Reading> {
  return exchange(request, signal).then((reply) =>
    "status" in reply ? interpret(reply) : { is: "unreachable", reason: reply.reason },
  );
}

async function exchange(
  { url, token, headers, body }: JsonRequest,
  signal: AbortSignal,
): Promise<Reply | { reason: string; mayHaveArrived: boolean }> {
  try {
    const response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        "content-type": "application/json; charset=utf-8",
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: JSON.stringify(body),
      // Following one would send the text to a host that the user never named.
      redirect: "manual",
      signal,
    });
    const retryAfterMs = readRetryAfter(response.headers.get("retry-after"));
    return { status: response.status, body: await readJson(response), retryAfterMs };
  } catch (error) {
    const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
    const reason = signal.aborted ? "No answer came in time" : messageOf(cause) || messageOf(error);
    return { reason, mayHaveArrived: !hasCode(cause, ...NEVER_CONNECTED) };
  }
}

/** What HTTP itself says of a reply that is not a success. */
export function failureOf({ status, retryAfterMs }: Reply, explanation?: string): SendResult {
  const reason = [`HTTP ${status}`, explanation].filter(Boolean).join(": ");
  const isPassing = status === 408 || status === 429 || status >= 500;
  // A gateway that answers 5xx may have passed the request on.
  return isPassing
    ? { is: "deferred", reason, retryAfterMs, mayHaveArrived: status >= 500 }
    : { is: "refused", reason };
}

export function isSuccess({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

export function joinUrl(base: string, path: string): string {
  return `${base.replace(/\/+$/, "")}/${path}`;
}

/** Seconds, or a date. */
function readRetryAfter(header: string | null): number | undefined {
  if (header === null) return undefined;
  const waitMs = /^\d+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now();
  return waitMs >= 0 ? waitMs : undefined;
}

async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      size += chunk.length;
      if (size > LONGEST_REPLY) return undefined;
      chunks.push(chunk);
    }
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    // The status still stands.
    return undefined;
  }
}
