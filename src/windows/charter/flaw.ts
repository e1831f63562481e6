import type { ProblemCode } from "./charter.ts";

/** Why a sentence does not compile. Its `rewrite` is offered as a fix only if the result compiles. */
export class Flaw extends Error {
  readonly code: ProblemCode;
  readonly rewrite: Rewrite | undefined;

  constructor(code: ProblemCode, message: string, rewrite?: Rewrite) {
    super(message);
    this.code = code;
    this.rewrite = rewrite;
  }
}

/** Words of the folded sentence and what to put in their place. Without `from`, they go at its end. */
interface Rewrite {
  from?: string;
  to: string;
}

export function catchFlaw<T>(work: () => T): T | Flaw {
  try {
    return work();
  } catch (error) {
    if (error instanceof Flaw) return error;
    throw error;
  }
}
