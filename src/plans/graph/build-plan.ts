import { digestOf } from "../../core/digest.ts";
import { InputError, type Problem } from "../../core/errors.ts";
import { groupBy } from "../../core/group-by.ts";
import { checkTaskCount } from "../limits.ts";
import type { Plan, PlanTask } from "../plan.ts";
import type { Edge, Findings, Reading, ReadTask } from "../reading.ts";
import { findLinks } from "../text/links.ts";
import { warnOfCapitals } from "../text/warn-of-capitals.ts";
import { explainCycle } from "./explain-cycle.ts";
import { walkInOrder } from "./walk-in-order.ts";
import { workOutNeeds } from "./work-out-needs.ts";

/** Turns a reading into a plan with its effective graph, or throws every problem found. */
export function buildPlan(reading: Reading, findings: Findings, file: string): Plan {
  const { edges, parents: _parents, ...plan } = reading;
  const ids = new Set(reading.tasks.map((task) => task.id));
  const repeats = findRepeatedIds(reading.tasks);
  const problems = [
    ...findings.problems,
    ...checkTaskCount(ids.size),
    ...repeats,
    ...findUnknownIds(edges, ids),
  ];

  const knownEdges = edges.filter((edge) => ids.has(edge.task) && ids.has(edge.on));
  const stated = groupBy(knownEdges, (edge) => edge.task);
  const needs = workOutNeeds(reading.tasks, stated);
  const tasks = withDistinctDigests(reading.tasks).map((task): PlanTask => {
    const { free: _free, together: _together, ticks: _ticks, ...rest } = task;
    const direct = (stated.get(task.id) ?? []).filter((edge) => edge.wholeGroup !== true);
    return {
      ...rest,
      dependsOn: [...new Set(direct.map((edge) => edge.on))],
      needs: needs.get(task.id) ?? [],
    };
  });
  // A repeated id makes a task seem to follow itself.
  if (repeats.length === 0) walkInOrder(tasks, (ring) => problems.push(explainCycle(ring, stated)));

  if (problems.length > 0)
    throw new InputError(problems.sort(byLine).map((problem) => ({ ...problem, file })));
  const warnings = [...findings.warnings, ...warnOfCapitals(reading.tasks)].sort(byLine);
  return { ...plan, tasks, links: findLinks(reading), warnings };
}

/** Tasks with the same text, such as repeated checkpoints, must not pass for one another. */
export function withDistinctDigests(tasks: ReadTask[]): ReadTask[] {
  const seen = new Map<string, number>();
  return tasks.map((task) => {
    const earlier = seen.get(task.digest) ?? 0;
    seen.set(task.digest, earlier + 1);
    return earlier === 0 ? task : { ...task, digest: digestOf([task.digest, earlier]) };
  });
}

function byLine(one: { line?: number }, other: { line?: number }): number {
  return (one.line ?? 0) - (other.line ?? 0);
}

function findRepeatedIds(tasks: ReadTask[]): Problem[] {
  return [...groupBy(tasks, (task) => task.id).values()].flatMap(([first, ...repeats]) =>
    repeats.map(({ id, line }) => ({
      line,
      message: `The task id ${id} is repeated: line ${first?.line} has it too.`,
      fix: "Give each task an id of its own.",
    })),
  );
}

function findUnknownIds(edges: Edge[], ids: Set<string>): Problem[] {
  return edges.flatMap(({ task, on, line }) =>
    [task, on].filter((id) => !ids.has(id)).map((id) => unknownTask(id, line)),
  );
}

export function unknownTask(id: string, line: number): Problem {
  return {
    line,
    message: `Unknown task ${id}: the plan has no task with this id.`,
    fix: "Correct the id, and its letter case, or remove it.",
  };
}
