import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";
import { InputError, messageOf, type Problem, type Refusal } from "../core/errors.ts";

const STATUS_OF_REFUSAL = {
  invalid: 400,
  forbidden: 403,
  "not-found": 404,
  refused: 409,
  disabled: 503,
} as const satisfies Record<Refusal, ContentfulStatusCode>;

/** The same document that the command line prints for an error under `--json`. */
export const errorView = z.object({
  error: z.string(),
  problems: z.array(
    z.object({
      message: z.string(),
      fix: z.string(),
      file: z.string().optional(),
      line: z.number().optional(),
    }),
  ),
});

/** A refusal that only HTTP knows, such as a body that is too large. */
export class HttpError extends InputError {
  readonly status: ContentfulStatusCode;

  constructor(status: ContentfulStatusCode, problem: Problem) {
    super(problem);
    this.status = status;
  }
}

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof HttpError) return error.status;
  return error instanceof InputError ? STATUS_OF_REFUSAL[error.kind] : 500;
}

export function viewError(error: unknown): z.output<typeof errorView> {
  return { error: messageOf(error), problems: error instanceof InputError ? error.problems : [] };
}
