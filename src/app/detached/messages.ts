import type { Problem, Refusal } from "../../core/errors.ts";

/** A registered operation by name, and its input as JSON, not yet parsed. */
export interface Order {
  operation: string;
  input: unknown;
}

/** What a detached child tells its parent. It ends with `done`, `refused` or `failed`. */
export type Report =
  | { type: "begun"; run?: string }
  | { type: "done"; output: unknown }
  | { type: "refused"; problems: Problem[]; kind: Refusal }
  | { type: "failed"; message: string };
