import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../core/errors.ts";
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

const mask = createMask(process.env);

export async function serveMcp(settings: McpSettings): Promise<void> {
  const operations = await listOperations();
  serveStdio(() => {
    const server = new McpServer({ name: "pawl", version: manifest.version }, { instructions: INSTRUCTIONS });
    for (const tool of TOOLS) offer(server, tool, operationOf(tool, operations), settings);
    return server;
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
      resultOf(callAtOnce(operation, { ...input, ...tool.fixed }, settings.folder)),
    );
    return;
  }
  const inputSchema = z.strictObject({ ...tool.input, waitSeconds });
  server.registerTool(tool.name, { ...config, inputSchema }, ({ waitSeconds: wait, ...input }) =>
    resultOf(callDetached(tool, input, settings, wait)),
  );
}

async function resultOf(call: Promise<unknown>): Promise<CallToolResult> {
  try {
    return { content: [{ type: "text", text: maskedJson(mask, await call) }] };
  } catch (error) {
    return { content: [{ type: "text", text: mask(messageOf(error)) }], isError: true };
  }
}
