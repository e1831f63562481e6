import type * as z from "zod";
import { explainDamage } from "../app/damaged-journal.ts";
import type { Host } from "../app/host.ts";
import { Session } from "../app/session.ts";
import { InputError, type Problem } from "../core/errors.ts";

/**
 * - `anyone`
 * - `caller` starts or stops work. It is refused from inside an attempt or a check, but a chat agent may do it.
 * - `operator` gives authority: it answers a gate, approves, waives, forces, applies or tears down. It is refused
 *   from inside an attempt or a check too, and is never offered to a chat agent.
 */
export type Authority = "anyone" | "caller" | "operator";

/** One thing that a user can do, whichever face they do it through. */
export interface Operation<Input = unknown, Output = unknown> {
  name: string;
  /** One line, for the API's description and for a chat agent's list of tools. */
  summary: string;
  authority: Authority;
  /** It changes nothing that the user could notice. */
  readOnly?: true;
  /**
   * It runs agents or checks, so a long-lived face starts it with `startDetached`. A `run` has begun once the
   * journal knows its run, and `work` once it calls `host.catchInterrupt`: refuse bad input before that.
   */
  lasting?: "run" | "work";
  /** It reads every event, so the server awaits it in a process of its own, and goes on answering. */
  replays?: true;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  run(input: Input, session: Session, host: Host): Output | Promise<Output>;
}

export type OutputOf<T> = T extends { output: z.ZodType<infer Output> } ? Output : never;

export function defineOperation<Input, Output>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

export async function invoke<Input, Output>(
  operation: Operation<Input, Output>,
  input: unknown,
  start: string | Session,
  host: Host,
): Promise<Output> {
  const parsed = parseInput(operation.input, input);
  const session = new Session(start);
  try {
    if (operation.authority !== "anyone")
      (await import("../gates/operator.ts")).requireOperator(session.places);
    return await operation.run(parsed, session, host);
  } catch (error) {
    throw explainDamage(error, session);
  } finally {
    session.close();
  }
}

export function parseInput<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  // Zod would first compile a parser, which takes longer than parsing once.
  const parsed = schema.safeParse(input, { jitless: true });
  if (!parsed.success) throw new InputError(parsed.error.issues.map(describeIssue));
  return parsed.data;
}

function describeIssue(issue: z.core.$ZodIssue): Problem {
  const name = String(issue.path[0] ?? "the input").replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const fix = issue.code === "custom" ? issue.params?.fix : undefined;
  return {
    message: `Bad value for ${name}: ${issue.message}.`,
    fix: fix ?? "Add --help to see what it takes.",
  };
}
