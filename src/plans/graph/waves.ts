import { groupBy } from "../../core/group-by.ts";

/** For each wave but the first, the ids in the wave before it. */
export function previousWaves(tasks: { id: string; wave?: number }[]): Map<number | undefined, string[]> {
  const waves = groupBy(tasks, (task) => task.wave);
  const numbers = [...waves.keys()].filter((wave) => wave !== undefined).sort((one, other) => one - other);
  const idsIn = (wave: number | undefined): string[] => (waves.get(wave) ?? []).map((task) => task.id);
  return new Map(numbers.slice(1).map((wave, index) => [wave, idsIn(numbers[index])]));
}
