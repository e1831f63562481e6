import { type Check, placeOn } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { chooseChecks } from "../commands/choose-checks.ts";
import type { Mention } from "../commands/mention.ts";
import { type ReadContext, type Reading, type ReadTask, UNREADABLE } from "../reading.ts";
import { toRepositoryPaths } from "../text/file-names.ts";
import { type NativeTask, nativePlanSchema } from "./native-schema.ts";
import { edgesOf } from "./prose-task.ts";
import { type Path, parsePart, type Source } from "./source.ts";

/** Pawl's own form, in YAML or JSON. Nothing in it is guessed from prose. */
export function readNative(source: Source, context: ReadContext): Reading {
  const plan = parsePart(nativePlanSchema, { source, value: source.value ?? {}, path: [] }, context);
  if (plan === undefined) return UNREADABLE;
  const entries = plan.tasks.map((task, index) => ({
    task: { ...task, id: task.id ?? index + 1 },
    path: ["tasks", index],
  }));
  const tasks = entries.map(({ task, path }) => readTask(task, source, path, context));
  const shared = plan.context ?? "";
  return {
    dialect: "yaml",
    title: plan.title ?? "",
    context: shared,
    links: plan.links ?? [],
    tasks,
    edges: entries.flatMap(({ task, path }) =>
      edgesOf(task.id, task.dependsOn, source, [...path, "dependsOn"]),
    ),
    parents: [],
  };
}

function readTask(task: NativeTask, source: Source, path: Path, { checkout }: ReadContext): ReadTask {
  const {
    title,
    goal = "",
    files = [],
    deletes = [],
    criteria = [],
    leavesRed = false,
    manual = false,
    agent,
    model,
  } = task;
  const stated = (task.checks ?? []).map(
    (check): Check => (typeof check === "string" ? { command: check } : check),
  );
  const mentions = stated.map(
    ({ command, folder }, index): Mention => ({
      command: command.trim(),
      folder,
      line: source.lineOf([...path, "checks", index]),
      role: "check",
      expects: "pass",
    }),
  );
  const { checks, leftOut } = chooseChecks(mentions, { leavesRed, checkout });
  const contract = placeOn(task.runsOn, {
    title,
    goal: [title, goal.trim(), ...criteria.map((entry) => `- ${entry}`)].filter(Boolean).join("\n\n"),
    files: toRepositoryPaths([...files, ...deletes], checkout),
    deletes: toRepositoryPaths(deletes, checkout),
    checks,
    criteria,
    leavesRed,
    manual,
    agent,
    model,
  });
  return {
    id: String(task.id),
    line: source.lineOf(path),
    contract,
    digest: digestOf([contract.goal, files, deletes, stated, leavesRed, manual, agent, model]),
    done: task.done === true,
    optional: task.optional === true,
    wave: task.wave,
    leftOut,
    free: task.dependsOn !== undefined,
    ticks: [source.set(path, "done", true)],
  };
}
