import { InputError, locate, messageOf } from "../../core/errors.ts";

export interface Finding {
  topic: string;
  status: "ok" | "warning" | "problem";
  message: string;
  fix?: string;
}

export type Observation = Omit<Finding, "topic">;

export function asProblems(error: unknown): Observation[] {
  if (!(error instanceof InputError))
    return [
      { status: "problem", message: messageOf(error), fix: "Clear that cause, and run `pawl doctor` again." },
    ];
  return error.problems.map((problem) => ({ status: "problem", message: locate(problem), fix: problem.fix }));
}
