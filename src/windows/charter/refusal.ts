import type { ProblemCode } from "./charter.ts";

/** Why a sentence does not compile. Its `rewrite` is offered as a fix only if the result compiles. */
export class Refusal extends Error {
  readonly code: ProblemCode;
  readonly rewrite: Rewrite | undefined;

  constructor(code: ProblemCode, message: string, rewrite?: Rewrite) {
    super(message);
    this.code = code;
    this.rewrite = rewrite;
  }
}

/** Words of the folded sentence and what to put in their place. Without `from`, they go at its end. */
export interface Rewrite {
  from?: string;
  to: string;
}

export function catchRefusal<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
