import type { Edge, ReadTask } from "../reading.ts";
import { previousWaves } from "./waves.ts";

/**
 * Each task's effective dependencies. Tasks that wait for the same group share one array, which keeps
 * two wide groups from costing the product of their sizes.
 */
export function workOutNeeds(tasks: ReadTask[], stated: Map<string, Edge[]>): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  const waveBefore = previousWaves(tasks);
  // The earlier tasks that nothing needs yet. Waiting for these is waiting for all earlier tasks.
  const frontier = new Set<string>();
  let neighbours: { together?: string; after: string[] } = { after: [] };
  let lastWithoutWave: string[] = [];

  for (const task of tasks) {
    const named = [...new Set(stated.get(task.id)?.map((edge) => edge.on))];
    let implied: string[] = [];
    if (!task.free && task.wave !== undefined) {
      implied = unite(waveBefore.get(task.wave) ?? [], lastWithoutWave);
    } else if (!task.free) {
      if (task.together === undefined || task.together !== neighbours.together) {
        neighbours = { together: task.together, after: [...frontier] };
        frontier.clear();
      }
      implied = neighbours.after;
    }
    needs.set(task.id, unite(implied, named));
    for (const id of named) frontier.delete(id);
    frontier.add(task.id);
    if (task.wave === undefined) lastWithoutWave = [task.id];
  }
  return needs;
}

function unite(shared: string[], own: string[]): string[] {
  return own.length === 0 ? shared : [...new Set([...shared, ...own])];
}
