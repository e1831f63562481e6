import type { Context } from "hono";
import * as z from "zod";
import { startDetached } from "../app/detached/start-detached.ts";
import { type Host, SILENT_HOST } from "../app/host.ts";
import { maskedJson } from "../core/secrets.ts";
import { invoke, type Operation } from "../operations/operation.ts";
import { refuseStranger } from "../operations/windows/use-window.ts";
import { callerInput } from "../operations/windows/window-inputs.ts";
import type { ServerContext } from "./context.ts";
import { fieldsOf, jsonSchemaOf } from "./json-schema.ts";
import { findMisfit, readInput } from "./read-input.ts";
import type { Route } from "./route.ts";

export const JSON_HEADERS = { "Content-Type": "application/json" };

/** The answer to lasting work, which goes on in a process of its own. */
export const begunView = z.object({
  state: z.literal("begun"),
  run: z.string().optional(),
  pid: z.number().optional(),
  log: z.string(),
});

export async function callRoute(server: ServerContext, route: Route, request: Context): Promise<Response> {
  const { operation } = route;
  const input = await readInput(request.req, operation.input);
  const misfit = findMisfit(input, operation.input);
  if (misfit !== undefined) {
    await refuseForeignCaller(server, operation, input);
    throw misfit;
  }
  const answer = (output: unknown): Response =>
    request.body(maskedJson(server.mask, output), route.status?.(output) ?? 200, JSON_HEADERS);

  if (operation.lasting !== undefined || operation.replays) {
    const start = await startDetached(server.session, { operation: operation.name, input });
    if (start.state === "done") return answer(start.output);
    return request.body(maskedJson(server.mask, begunView.parse(start)), 202, JSON_HEADERS);
  }
  if (request.req.header("Accept") === "text/plain") return streamText(server, operation, input, answer);
  return answer(await invoke(operation, input, server.session, hostOf(server)));
}

/** Who calls is judged before what they ask. A charter may name a caller of its own, so only the operation can judge that. */
async function refuseForeignCaller(
  { session }: ServerContext,
  operation: Operation,
  input: Record<string, unknown>,
): Promise<void> {
  if (!fieldsOf(jsonSchemaOf(operation.input, "input")).has("agentId") || "charter" in input) return;
  const caller = callerInput.loose().safeParse(input);
  if (caller.success) await refuseStranger(session, caller.data);
}

function hostOf({ log, stopping }: ServerContext): Host {
  return { ...SILENT_HOST, notify: log, catchInterrupt: () => stopping };
}

/** Sends what an operation streams, such as a transcript, no faster than it is read. Until then it may be refused. */
function streamText(
  server: ServerContext,
  operation: Operation,
  input: unknown,
  answer: (output: unknown) => Response,
): Promise<Response> {
  const { readable, writable } = new TransformStream<Uint8Array>();
  const writer = writable.getWriter();
  return new Promise((resolve, reject) => {
    function stream(text: string): Promise<void> {
      resolve(new Response(readable, { headers: { "Content-Type": "text/plain; charset=utf-8" } }));
      return writer.write(Buffer.from(server.mask(text)));
    }
    invoke(operation, input, server.session, { ...hostOf(server), stream })
      .then((output) => {
        resolve(answer(output));
        return writer.close();
      })
      .catch((error: unknown) => {
        reject(error);
        return writer.abort(error);
      });
  });
}
