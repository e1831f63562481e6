export interface Problem {
  /** The cause, as one sentence. */
  message: string;
  /** What the user can do about it, as one sentence. */
  fix: string;
  file?: string;
  line?: number;
}

/**
 * Why a request was turned down. Each face maps these once: HTTP to 400, 403, 404, 409 and 503.
 *
 * - `invalid`: the request itself is wrong.
 * - `forbidden`: the caller lacks the authority.
 * - `not-found`: what it names does not exist.
 * - `refused`: the present state does not allow it.
 * - `disabled`: the feature is switched off or not set up.
 */
export type Refusal = "invalid" | "forbidden" | "not-found" | "refused" | "disabled";

/** Bad usage or input. Shown without a stack trace, with exit code 2. */
export class InputError extends Error {
  readonly problems: Problem[];
  readonly kind: Refusal;

  constructor(problems: Problem | Problem[], kind: Refusal = "invalid") {
    const list = [problems].flat();
    super(list.map(describeProblem).join("\n"));
    this.problems = list;
    this.kind = kind;
  }
}

export function describeProblem(problem: Problem): string {
  return `${locate(problem)}\n  Fix: ${problem.fix}`;
}

/** The message behind its file and line, as compilers write it. */
export function locate({ file, line, message }: Omit<Problem, "fix">): string {
  const place = [file, line].filter((part) => part !== undefined).join(":");
  return place === "" ? message : `${place}: ${message}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system or SQLite error has one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
