import { setTimeout as sleep } from "node:timers/promises";
import type { Context, Handler } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { SECOND } from "../core/duration.ts";
import { InputError } from "../core/errors.ts";
import { maskedJson } from "../core/secrets.ts";
import { type EventRow, parseRow } from "../journal/event.ts";
import type { ServerContext } from "./context.ts";
import { HttpError } from "./errors.ts";

const POLL_MS = 100;
const KEEP_ALIVE_MS = 15 * SECOND;
export const MOST_STREAMS = 64;

const NEXT_PAGE = `SELECT * FROM events WHERE seq > @after AND seq <= @head AND (@stream IS NULL OR stream = @stream)
                   ORDER BY seq LIMIT 100`;

/** The journal as server-sent events. An event's id is its place in the journal, so a reader resumes exactly. */
export function streamEvents(server: ServerContext): Handler {
  let open = 0;
  return (request) => {
    const after = readPosition(request);
    if (request.req.method === "HEAD") return request.body(null);
    if (open >= MOST_STREAMS)
      throw new HttpError(429, { message: `${MOST_STREAMS} event streams are open.`, fix: "Close one." });
    open += 1;
    return streamSSE(request, (reader) =>
      follow(server, reader, after, request.req.query("stream") ?? null).finally(() => {
        open -= 1;
      }),
    );
  };
}

function readPosition({ req }: Context): number | undefined {
  const given = req.header("Last-Event-ID") || req.query("after");
  if (given === undefined) return undefined;
  if (/^\d{1,15}$/.test(given)) return Number(given);
  throw new InputError({
    message: "The event id to resume from is not a whole number.",
    fix: "Send the id of the last event that you read, or 0 for all of them.",
  });
}

/** The journal is the only buffer: a page is read once the last one has been taken, so a slow reader costs no memory. */
async function follow(
  { session: { journal }, mask, now, stopping }: ServerContext,
  reader: SSEStreamingApi,
  resumeAt: number | undefined,
  stream: string | null,
): Promise<void> {
  const latest = journal.head().seq;
  // An id from the future is that of another journal.
  const isReset = resumeAt !== undefined && resumeAt > latest;
  let after = isReset ? latest : (resumeAt ?? latest);
  const greeting = JSON.stringify({ head: latest });
  await reader.writeSSE({
    event: isReset ? "reset" : "ready",
    id: String(after),
    data: greeting,
    retry: SECOND,
  });

  let keptAliveAt = now();
  while (!reader.aborted && !stopping.aborted) {
    const head = journal.head().seq;
    const rows = journal.sql(NEXT_PAGE).all({ after, head, stream }) as EventRow[];
    for (const row of rows)
      await reader.writeSSE({ id: String(row.seq), data: maskedJson(mask, parseRow(row)) });
    after = rows.at(-1)?.seq ?? head;
    if (now() - keptAliveAt >= KEEP_ALIVE_MS) {
      await reader.write(": still here\n\n");
      keptAliveAt = now();
    }
    // Even amid a long replay, other requests get their turn.
    await sleep(rows.length === 0 ? POLL_MS : 0);
  }
}
