import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { type Json, parseRecord } from "../../../src/agents/stream/json.ts";
import { messageOf } from "../../../src/core/errors.ts";
import { anthropic } from "./anthropic.ts";
import { google } from "./google.ts";
import { openai } from "./openai.ts";
import { callShell, callWrite } from "./tool-calls.ts";
import type { Answer, ModelRequest, Reply, Step } from "./types.ts";

export { LIMIT_SECONDS, type ModelRequest, type Reply, type Step, TOKENS_PER_REPLY } from "./types.ts";

export interface MockModel {
  url: string;
  /** Every request that was put to the reply function, in order. */
  requests: ModelRequest[];
  close(): Promise<void>;
}

/** Serves the Anthropic, OpenAI and Gemini APIs on loopback. It keeps no state for a conversation. */
export async function startMockModel(reply: Reply): Promise<MockModel> {
  const requests: ModelRequest[] = [];
  const record: Reply = (request) => {
    requests.push(request);
    return reply(request);
  };
  const server = createServer((request, response) => {
    serve(request, response, record).catch((error: unknown) => {
      sendJson(response, 400, { error: { message: `The mock model failed: ${messageOf(error)}` } });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Takes the next step after each tool result. The last step repeats. */
export function inOrder(...steps: [Step, ...Step[]]): Reply {
  return ({ toolResults }) => steps[Math.min(toolResults, steps.length - 1)] ?? steps[0];
}

async function serve(incoming: IncomingMessage, response: ServerResponse, reply: Reply): Promise<void> {
  const [path = ""] = (incoming.url ?? "").split("?");
  const body = await readBody(incoming);
  if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 1, totalTokens: 1 });
  const api = [anthropic, openai, google].find((candidate) => candidate.path.test(path));
  if (api === undefined || incoming.method !== "POST") return sendJson(response, 404, {});

  const request = { ...api.read(body, path), body };
  const step = request.toolNames.length === 0 ? { text: "An aside." } : await reply(request);
  if ("hang" in step) return;
  if ("error" in step) {
    const failure = api.error(step.error);
    return sendJson(response, failure.status, failure.body, failure.headers);
  }
  const answer = answerOf(step, request.toolNames);
  if (body.stream === true || path.includes("stream"))
    sendEvents(response, api.stream(answer, request.model));
  else sendJson(response, 200, api.whole(answer, request.model));
}

function answerOf(step: Exclude<Step, { hang: true } | { error: string }>, offered: string[]): Answer {
  const id = randomUUID().slice(0, 8);
  if ("text" in step) return { id, text: step.text };
  if ("call" in step) return { id, call: step.call };
  if ("shell" in step) return { id, call: callShell(step.shell, offered) };
  return { id, call: callWrite(step.write, step.content, offered) };
}

async function readBody(incoming: IncomingMessage): Promise<Json> {
  const bytes = await buffer(incoming);
  const plain = incoming.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes;
  return parseRecord(plain.toString()) ?? {};
}

function sendJson(response: ServerResponse, status: number, body: Json, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendEvents(response: ServerResponse, events: Json[]): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (event.type !== undefined) response.write(`event: ${event.type}\n`);
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}
