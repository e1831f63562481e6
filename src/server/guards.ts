import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { ServerContext } from "./context.ts";
import { isAuthentic } from "./credentials.ts";
import { HttpError } from "./errors.ts";

const LARGEST_BODY = 1024 * 1024;

// Any port, since a tunnel such as `ssh -L` may listen on another.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

const SELF = ["'self'"];
const NONE = ["'none'"];

export const setSafeHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: [...SELF, "data:"],
    fontSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

export const forbidCaching: MiddlewareHandler = async (request, next) => {
  await next();
  request.res.headers.set("Cache-Control", "no-store");
};

/** A web page can reach a loopback port, under its own name by DNS rebinding or from its own origin. */
export const requireLocalCaller: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header("Host")?.toLowerCase() ?? "";
  if (!LOOPBACK_HOST.test(host))
    throw new HttpError(403, {
      message: "The Host header does not name this machine.",
      fix: "Call 127.0.0.1 or localhost. Behind a proxy, have it rewrite the header.",
    });

  const origin = req.header("Origin");
  if (origin !== undefined && origin.toLowerCase() !== `http://${host}`)
    throw new HttpError(403, {
      message: "The request comes from a page of another origin.",
      fix: "Use the dashboard that `pawl ui` opens, or call from outside a browser.",
    });
  await next();
};

export function requireToken({ token, now }: ServerContext): MiddlewareHandler {
  return async (request, next) => {
    const [, given = ""] = /^Bearer +(\S+)$/i.exec(request.req.header("Authorization") ?? "") ?? [];
    if (isAuthentic(token, given, now())) return next();
    request.header("WWW-Authenticate", 'Bearer realm="pawl"');
    throw new HttpError(401, {
      message: "The token is missing, wrong or expired.",
      fix: "Send `Authorization: Bearer TOKEN`, with PAWL_TOKEN or the file that `pawl serve` named. For a browser, run `pawl ui`.",
    });
  };
}

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: LARGEST_BODY,
  onError() {
    throw new HttpError(413, { message: "The body is larger than 1 MiB.", fix: "Send less." });
  },
});
