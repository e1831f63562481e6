import type { Operation } from "../operations/operation.ts";

/**
 * An operation at a path of its own. Its input is the JSON body (POST) or the query (GET), with the path's
 * `:parameters` laid over it. The server adds the guards, the masking and the entry in the OpenAPI document, and
 * answers an `InputError` with the status of its kind.
 */
export interface Route<Output = unknown> {
  method: "get" | "post";
  path: string;
  operation: Operation<unknown, Output>;
  /** For an output that is not a plain 200. */
  status?(output: Output): Status;
  /** Every status other than 200 that `status` returns, with its meaning. */
  statuses?: Partial<Record<Status, string>>;
}

type Status = 200 | 201 | 202 | 400 | 404 | 409 | 422 | 500 | 503;

export function defineRoute<Output>(route: Route<Output>): Route {
  return route;
}
