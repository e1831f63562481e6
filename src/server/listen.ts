import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { SECOND } from "../core/duration.ts";
import { hasCode, InputError } from "../core/errors.ts";

export const LOOPBACK = "127.0.0.1";
const REQUEST_MS = 30 * SECOND;
const FAREWELL_MS = 5 * SECOND;
const SWEEP_MS = 50;

interface Listener {
  port: number;
  /** Lets requests under way finish, for a while. */
  close(): Promise<void>;
}

/** With no port asked for, it keeps that of the last server if it can, so that open pages find it again. */
export async function listen(app: Hono, asked: number | undefined, last = 0): Promise<Listener> {
  const server = createServer({ requestTimeout: REQUEST_MS }, getRequestListener(app.fetch));
  const isBound = (await bind(server, asked ?? last)) || (asked === undefined && (await bind(server, 0)));
  if (!isBound)
    throw new InputError({
      message: `Port ${asked} is in use, or not yours to use.`,
      fix: "Pass another --port, or none to have a free one picked.",
    });
  return { port: (server.address() as AddressInfo).port, close: () => close(server) };
}

async function bind(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return true;
  } catch (error) {
    if (hasCode(error, "EADDRINUSE", "EACCES")) return false;
    throw error;
  }
}

async function close(server: Server): Promise<void> {
  // Node closes only the connections that are idle at this moment, and not those that become so.
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const limit = setTimeout(() => server.closeAllConnections(), FAREWELL_MS);
  await once(server.close(), "close");
  clearInterval(sweep);
  clearTimeout(limit);
}
