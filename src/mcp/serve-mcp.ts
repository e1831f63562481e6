import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { InputError, messageOf } from "../core/errors.ts";
import { createMask, maskedJson } from "../core/secrets.ts";
import type { Operation } from "../operations/operation.ts";
import { listOperations } from "../operations/registry.ts";
import { callAtOnce, callDetached, type McpSettings } from "./call-tool.ts";
import { TOOLS, type Tool } from "./tools.ts";

const INSTRUCTIONS =
  "Pawl runs coding agents unattended, and accepts only work that passes checks. Use it only when the user asks. " +
  "Tools that start work return while it goes on: read a status tool before you say that anything is complete.";

// Clients give up on a call after about a minute.
const waitSeconds = z.number().min(0).max(50).default(0).describe("How long to wait for its result");

// Also the most that the official clients read. Either side hangs up on a larger message.
const LARGEST_MESSAGE_MB = 10;
const LARGEST_MESSAGE_BYTES = LARGEST_MESSAGE_MB * 1024 * 1024;
// For the JSON-RPC around a result.
const ENVELOPE_BYTES = 1024;

const mask = createMask(process.env);

export async function serveMcp(settings: McpSettings, notify: (line: string) => void): Promise<void> {
  const operations = await listOperations();
  function createServer(): McpServer {
    const server = new McpServer({ name: "pawl", version: manifest.version }, { instructions: INSTRUCTIONS });
    for (const tool of TOOLS) offer(server, tool, operationOf(tool, operations), settings);
    return server;
  }
  // When the transport hangs up it only pauses stdin, and the client would wait for ever on a live process.
  process.stdin.once("pause", () => process.stdin.destroy());
  serveStdio(createServer, {
    transport: new StdioServerTransport(process.stdin, process.stdout, {
      maxBufferSize: LARGEST_MESSAGE_BYTES,
    }),
    onerror: (error) => notify(`error: ${messageOf(error)}`),
  });
}

/** An agent must never approve its own work, whatever is added to the list of tools. */
export function operationOf({ name, operation }: Tool, operations: Operation[]): Operation {
  const found = operations.find((each) => each.name === operation && each.authority !== "operator");
  if (found === undefined) throw new Error(`The tool ${name} names no operation that an agent may call.`);
  return found;
}

function offer(server: McpServer, tool: Tool, operation: Operation, settings: McpSettings): void {
  const readOnlyHint = tool.readOnly ?? operation.readOnly ?? false;
  const config = {
    description: tool.description ?? operation.summary,
    annotations: { readOnlyHint },
  };
  if (readOnlyHint || operation.lasting === undefined) {
    server.registerTool(tool.name, { ...config, inputSchema: z.strictObject(tool.input) }, (input) =>
      resultOf(callAtOnce(tool, operation, input, settings.folder)),
    );
    return;
  }
  const inputSchema = z.strictObject({ ...tool.input, waitSeconds });
  server.registerTool(tool.name, { ...config, inputSchema }, ({ waitSeconds: wait, ...input }) =>
    resultOf(callDetached(tool, input, settings, wait)),
  );
}

export async function resultOf(call: Promise<unknown>): Promise<CallToolResult> {
  try {
    const text = maskedJson(mask, await call);
    if (Buffer.byteLength(JSON.stringify(text)) + ENVELOPE_BYTES <= LARGEST_MESSAGE_BYTES)
      return { content: [{ type: "text", text }] };
    throw new InputError({
      message: `The call was carried out, and its result is over ${LARGEST_MESSAGE_MB} MB.`,
      fix: "Ask about fewer tasks or files, or read it with the command line.",
    });
  } catch (error) {
    return { content: [{ type: "text", text: mask(messageOf(error)) }], isError: true };
  }
}
