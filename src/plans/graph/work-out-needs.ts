import type { Edge, ReadTask } from "../reading.ts";
import { previousWaves } from "./waves.ts";

/**
 * Each task's effective dependencies. Tasks that wait for the same group share one array, which keeps
 * two wide groups from costing the product of their sizes.
 */
export function workOutNeeds(tasks: ReadTask[], stated: Map<string, Edge[]>): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  const order = new DocumentOrder(tasks);
  for (const task of tasks) {
    const named = [...new Set(stated.get(task.id)?.map((edge) => edge.on))];
    needs.set(task.id, unite(task.free ? [] : order.before(task), named));
    order.pass(task, named);
  }
  return needs;
}

/** Knows what a task that states nothing must follow, as the plan is walked from the top. */
class DocumentOrder {
  private readonly waveBefore: Map<number | undefined, string[]>;
  /** The earlier tasks that nothing needs yet. To wait for these is to wait for all earlier tasks. */
  private readonly frontier = new Set<string>();
  private neighbours: { together?: string; after: string[] } = { after: [] };
  /** The earlier tasks that are in no wave, each with the highest wave above it. */
  private readonly outsideWaves: { id: string; afterWave: number }[] = [];
  private highestWave = -1;

  constructor(tasks: ReadTask[]) {
    this.waveBefore = previousWaves(tasks);
  }

  before({ wave, together }: ReadTask): string[] {
    if (wave !== undefined) {
      // Kiro leaves checkpoints out of its waves, and a wave may reach past one. The wave then wins.
      const checkpoint = this.outsideWaves.findLast(({ afterWave }) => afterWave < wave);
      return unite(this.waveBefore.get(wave) ?? [], checkpoint === undefined ? [] : [checkpoint.id]);
    }
    if (together === undefined || together !== this.neighbours.together) {
      this.neighbours = { together, after: [...this.frontier] };
      this.frontier.clear();
    }
    return this.neighbours.after;
  }

  pass({ id, wave }: ReadTask, named: string[]): void {
    for (const need of named) this.frontier.delete(need);
    this.frontier.add(id);
    if (wave === undefined) this.outsideWaves.push({ id, afterWave: this.highestWave });
    else this.highestWave = Math.max(this.highestWave, wave);
  }
}

function unite(shared: string[], own: string[]): string[] {
  return own.length === 0 ? shared : [...new Set([...shared, ...own])];
}
