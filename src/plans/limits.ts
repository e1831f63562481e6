import type { Problem } from "../core/errors.ts";

export const MAX_PLAN_BYTES = 16 * 1024 * 1024;
export const MAX_TASKS = 20_000;

export function checkTaskCount(count: number): Problem[] {
  if (count <= MAX_TASKS) return [];
  const message = `The plan has ${count} tasks; the limit is ${MAX_TASKS}.`;
  return [{ message, fix: "Split it into several plans." }];
}
