import type { TaskSpec } from "../core/contract.ts";
import { groupBy } from "../core/group-by.ts";
import { isGlob, pathsOverlap, segmentsOf } from "../core/paths.ts";
import { walkInOrder } from "./graph/walk-in-order.ts";
import { previousWaves } from "./graph/waves.ts";

interface Shape {
  /** The tasks that could run at once, if each took as long and slots were endless. */
  stages: string[][];
  widest: number;
  /** One longest chain of tasks that each wait for the one before, by a need, a wave or a shared file. */
  longestPath: string[];
}

interface Placed {
  id: string;
  stage: number;
  after?: Placed;
}

/** How parallel the effective graph is. Of two tasks that share a file, the earlier goes first. */
export function shapeOf(tasks: TaskSpec[]): Shape {
  const placed = new Map<string, Placed>();
  const waveBefore = previousWaves(tasks);
  const claims = new FileClaims();
  const latestByList = new Map<string[], Placed | undefined>();

  function latestIn(ids: string[]): Placed | undefined {
    if (!latestByList.has(ids)) latestByList.set(ids, latest(ids.map((id) => placed.get(id))));
    return latestByList.get(ids);
  }

  for (const { id, needs, wave, contract } of walkInOrder(tasks)) {
    const sharing = contract.files.flatMap((file) => claims.overlapping(file));
    const after = latest([latestIn(needs), latestIn(waveBefore.get(wave) ?? []), ...sharing]);
    const place = { id, stage: (after?.stage ?? -1) + 1, after };
    placed.set(id, place);
    for (const file of contract.files) claims.add(file, place);
  }

  const byStage = groupBy(tasks, (task) => placed.get(task.id)?.stage ?? 0);
  const stages = Array.from({ length: byStage.size }, (_value, stage) =>
    (byStage.get(stage) ?? []).map((task) => task.id),
  );
  const path: string[] = [];
  for (let step = latest([...placed.values()]); step !== undefined; step = step.after) path.push(step.id);
  return { stages, widest: Math.max(0, ...stages.map((stage) => stage.length)), longestPath: path.reverse() };
}

function latest(places: (Placed | undefined)[]): Placed | undefined {
  return places.reduce(
    (best, place) => ((place?.stage ?? -1) > (best?.stage ?? -1) ? place : best),
    undefined,
  );
}

/** The last task to name each path, filed by folder so that a path is compared only with its relatives. */
class FileClaims {
  private readonly holders = new Map<string, Placed>();
  private readonly atFolder = new Map<string, Set<string>>();
  private readonly underFolder = new Map<string, Set<string>>();

  add(path: string, place: Placed): void {
    this.holders.set(path, place);
    const prefixes = fixedPrefixes(path);
    for (const [depth, prefix] of prefixes.entries()) {
      const filed = depth === prefixes.length - 1 ? this.atFolder : this.underFolder;
      filed.set(prefix, (filed.get(prefix) ?? new Set<string>()).add(path));
    }
  }

  overlapping(path: string): Placed[] {
    const prefixes = fixedPrefixes(path);
    const above = prefixes.flatMap((prefix) => [...(this.atFolder.get(prefix) ?? [])]);
    const relatives = [...above, ...(this.underFolder.get(prefixes.at(-1) ?? "") ?? [])];
    return relatives
      .filter((other) => pathsOverlap(path, other))
      .flatMap((other) => this.holders.get(other) ?? []);
  }
}

/** For `src/a/*.ts`: the root, `src` and `src/a`. */
function fixedPrefixes(path: string): string[] {
  const segments = segmentsOf(path);
  const firstGlob = segments.findIndex(isGlob);
  const depth = firstGlob < 0 ? segments.length : firstGlob;
  return Array.from({ length: depth + 1 }, (_value, length) => segments.slice(0, length).join("/"));
}
