import type { RunState } from "../state/run-state.ts";

// The graph is fixed for the life of a state, so its path lengths are worked out once.
const known = new WeakMap<RunState, Map<string, number>>();

/** For each task, the number of tasks on the longest chain that starts with it. */
export function remainingPaths(state: RunState): Map<string, number> {
  const lengths = known.get(state) ?? measurePaths(state);
  known.set(state, lengths);
  return lengths;
}

function measurePaths(state: RunState): Map<string, number> {
  const needsOf = (id: string): string[] => state.findSpec(id)?.needs ?? [];
  const ids = [...state.tasks.keys()];
  const lengths = new Map(ids.map((id) => [id, 1]));
  const unmeasuredDependents = new Map<string, number>();
  for (const need of ids.flatMap(needsOf))
    unmeasuredDependents.set(need, (unmeasuredDependents.get(need) ?? 0) + 1);

  // From the ends of the chains backward; the list grows while it is walked.
  const measured = ids.filter((id) => !unmeasuredDependents.has(id));
  for (const id of measured) {
    for (const need of needsOf(id)) {
      lengths.set(need, Math.max(lengths.get(need) ?? 1, (lengths.get(id) ?? 1) + 1));
      const left = (unmeasuredDependents.get(need) ?? 1) - 1;
      unmeasuredDependents.set(need, left);
      if (left === 0) measured.push(need);
    }
  }
  return lengths;
}
