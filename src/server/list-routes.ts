import type { Operation } from "../operations/operation.ts";
import { listOperations } from "../operations/registry.ts";
import type { Route } from "./route.ts";
import { WINDOW_ROUTES } from "./window-routes.ts";

/** Every operation takes a POST, and one that only reads takes a GET too. */
export function routesOf(operation: Operation): Route[] {
  const methods: Route["method"][] = operation.readOnly ? ["get", "post"] : ["post"];
  return methods.map((method) => ({ method, path: `/api/${operation.name}`, operation }));
}

export async function listRoutes(): Promise<Route[]> {
  return [...(await listOperations()).flatMap(routesOf), ...WINDOW_ROUTES];
}
