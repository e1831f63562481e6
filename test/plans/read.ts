import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { InputError, type Problem } from "../../src/core/errors.ts";
import type { Plan, PlanTask } from "../../src/plans/plan.ts";
import { parsePlan } from "../../src/plans/read-plan.ts";

export const FENCE = "```";

export function read(...lines: string[]): Promise<Plan> {
  return parsePlan(lines.join("\n"), "plan.md", { checkout: "/srv/shop" });
}

/** The only task of a plan that has these lines under one heading. */
export async function readTask(...lines: string[]): Promise<PlanTask> {
  return firstTask(await read("### Task 1: Add the basket", ...lines));
}

export function firstTask({ tasks: [task] }: Plan): PlanTask {
  if (task === undefined) throw new Error("The plan has no task.");
  return task;
}

export function commandsOf(task: PlanTask): string[] {
  return task.contract.checks.map((check) => check.command);
}

export function byId<Value>(plan: Plan, pick: (task: PlanTask) => Value): Record<string, Value> {
  return Object.fromEntries(plan.tasks.map((task) => [task.id, pick(task)]));
}

export function idsOf(plan: Plan, keep: (task: PlanTask) => boolean = () => true): string[] {
  return plan.tasks.filter(keep).map((task) => task.id);
}

export async function problemsOf(attempt: Promise<unknown>): Promise<Problem[]> {
  const outcome = await attempt.catch((error: unknown) => error);
  if (outcome instanceof InputError) return outcome.problems;
  throw new Error("Expected an InputError.", { cause: outcome });
}

export const FIXTURES = [
  "waves.md",
  "speckit.md",
  "kiro.md",
  "openspec.md",
  "checklist.md",
  "cursor.plan.md",
  "prd.json",
  "taskmaster.json",
  "native.yaml",
];

export function fixtureText(name: string): Promise<string> {
  return readFile(new URL(`fixtures/${name}`, import.meta.url), "utf8");
}

export async function readFixture(name: string): Promise<Plan> {
  return parsePlan(await fixtureText(name), name);
}

/** Writes a file in a folder that lasts for one test. */
export async function writeScratch(name: string, content: string | Buffer): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "pawl-plan-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), content);
  return join(folder, name);
}
