import { type Context, Hono } from "hono";
import { InputError, messageOf } from "../core/errors.ts";
import { maskedJson } from "../core/secrets.ts";
import { oneLine } from "../core/text.ts";
import { findOperation } from "../operations/registry.ts";
import { callRoute, JSON_HEADERS } from "./call-route.ts";
import type { ServerContext } from "./context.ts";
import { HttpError, statusOf, viewError } from "./errors.ts";
import { streamEvents } from "./event-stream.ts";
import { forbidCaching, limitBody, requireLocalCaller, requireToken, setSafeHeaders } from "./guards.ts";
import { listRoutes, routesOf } from "./list-routes.ts";
import { METRICS_TYPE, renderMetrics } from "./metrics.ts";
import { describeApi } from "./openapi.ts";
import type { Route } from "./route.ts";
import { signIn } from "./sign-in.ts";
import { serveWebFiles } from "./web-files.ts";
import { WINDOW_ROUTES } from "./window-routes.ts";

export function createApp(server: ServerContext, webFolder: string): Hono {
  const app = new Hono();
  app.use(setSafeHeaders, forbidCaching, requireLocalCaller);
  app.get("*", serveWebFiles(webFolder));
  app.post("/session", limitBody, signIn(server));

  // All that follows needs the token, and no body is read without it.
  app.use(requireToken(server), limitBody);
  app.get("/events", streamEvents(server));
  app.get("/openapi.json", async (request) => request.json(describeApi(await listRoutes())));
  app.get("/metrics", (request) =>
    request.body(server.mask(renderMetrics(server.session, server.now())), 200, {
      "Content-Type": METRICS_TYPE,
    }),
  );
  // The name is read from the path, so that it does not become a field of the input.
  app.all("/api/*", async (request) => {
    const operation = await findOperation(request.req.path.slice("/api/".length));
    if (operation === undefined) return request.notFound();
    return callRoute(server, chooseMethod(request, routesOf(operation)), request);
  });
  for (const path of new Set(WINDOW_ROUTES.map((route) => route.path))) {
    const routes = WINDOW_ROUTES.filter((route) => route.path === path);
    app.all(path, (request) => callRoute(server, chooseMethod(request, routes), request));
  }

  function answerError(error: unknown, request: Context): Response {
    const { method, path } = request.req;
    if (!(error instanceof InputError)) server.log(`error: ${method} ${path}: ${messageOf(error)}`);
    return request.body(maskedJson(server.mask, viewError(error)), statusOf(error), JSON_HEADERS);
  }
  app.onError(answerError);
  app.notFound((request) => {
    const message = `There is no ${request.req.method} ${oneLine(request.req.path)}.`;
    return answerError(
      new InputError({ message, fix: "See /openapi.json for the routes." }, "not-found"),
      request,
    );
  });
  return app;
}

function chooseMethod(request: Context, routes: Route[]): Route {
  const asked = request.req.method === "HEAD" ? "GET" : request.req.method;
  const route = routes.find(({ method }) => method.toUpperCase() === asked);
  if (route !== undefined) return route;
  const allowed = routes.map(({ method }) => method.toUpperCase());
  request.header("Allow", allowed.join(", "));
  throw new HttpError(405, { message: `This route takes no ${asked}.`, fix: `Use ${allowed.join(" or ")}.` });
}
