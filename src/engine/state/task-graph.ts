import type { TaskSpec } from "../../core/contract.ts";

/** For each task that others need, those others. */
export function listDependents(specs: Iterable<TaskSpec>): Map<string, string[]> {
  const dependents = new Map<string, string[]>();
  for (const { id, needs } of specs) {
    for (const need of needs) {
      const list = dependents.get(need) ?? [];
      list.push(id);
      dependents.set(need, list);
    }
  }
  return dependents;
}

/** For each task, the number of tasks on the longest chain that starts with it. */
export function measurePaths(
  specs: ReadonlyMap<string, TaskSpec>,
  dependents: ReadonlyMap<string, string[]>,
): Map<string, number> {
  const ids = [...specs.keys()];
  const lengths = new Map(ids.map((id) => [id, 1]));
  const unmeasuredDependents = new Map([...dependents].map(([id, { length }]) => [id, length]));

  // From the ends of the chains backward; the list grows while it is walked.
  const measured = ids.filter((id) => !dependents.has(id));
  for (const id of measured) {
    for (const need of specs.get(id)?.needs ?? []) {
      lengths.set(need, Math.max(lengths.get(need) ?? 1, (lengths.get(id) ?? 1) + 1));
      const left = (unmeasuredDependents.get(need) ?? 1) - 1;
      unmeasuredDependents.set(need, left);
      if (left === 0) measured.push(need);
    }
  }
  return lengths;
}
