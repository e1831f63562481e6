import { join } from "node:path";
import type { MiddlewareHandler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { readBytesIfPresent } from "../process/files.ts";

// No part may start with a dot or hold an escape, so nothing outside the folder can be named.
const PLAIN_PATH = /^(\/[\w-][\w.-]{0,99}){1,4}$/;

/** The dashboard's files. They are the same for everyone and hold no data, so they need no token. */
export function serveWebFiles(folder: string): MiddlewareHandler {
  return async (request, next) => {
    const path = request.req.path === "/" ? "/index.html" : request.req.path;
    const type = PLAIN_PATH.test(path) ? getMimeType(path) : undefined;
    const bytes = type && readBytesIfPresent(join(folder, path));
    return bytes ? request.body(new Uint8Array(bytes), 200, { "Content-Type": type }) : next();
  };
}
