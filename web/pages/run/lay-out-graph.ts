import type { TaskView } from "../../../src/operations/views/run-view.ts";
import type { Output } from "../../api/operations.ts";

type Stages = Output<"run.graph">["stages"];

export interface GraphProps {
  run: string;
  stages: Stages;
  tasks: Map<string, TaskView>;
}

export const NODE = { width: 192, height: 60, columnGap: 48, rowGap: 12 };

interface Point {
  x: number;
  y: number;
}

interface Drawing {
  width: number;
  height: number;
  places: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

/** A column for each stage, in which each task sits near those that it needs. */
export function layOutGraph(stages: Stages): Drawing {
  const [across, down] = [NODE.width + NODE.columnGap, NODE.height + NODE.rowGap];
  const rows = Math.max(...stages.map(({ length }) => length));
  const places = new Map<string, Point>();
  const ancestors = new Map<string, Set<string>>();
  const edges: Drawing["edges"] = [];
  const levelOf = ({ needs }: { needs: string[] }): number =>
    needs.reduce((sum, need) => sum + (places.get(need)?.y ?? 0), 0) / Math.max(1, needs.length);

  for (const [column, stage] of stages.entries()) {
    for (const [row, { id, needs }] of stage.toSorted((a, b) => levelOf(a) - levelOf(b)).entries()) {
      const place = { x: column * across, y: (row + (rows - stage.length) / 2) * down };
      places.set(id, place);
      // A need that another need already implies would only add a line.
      const implied = new Set(needs.flatMap((need) => [...(ancestors.get(need) ?? [])]));
      ancestors.set(id, new Set([...needs, ...implied]));
      for (const need of needs) {
        const from = places.get(need);
        if (from && !implied.has(need)) edges.push({ from: need, to: id, path: curve(from, place) });
      }
    }
  }
  return { width: stages.length * across - NODE.columnGap, height: rows * down - NODE.rowGap, places, edges };
}

function curve(from: Point, to: Point): string {
  const [left, top, bottom] = [from.x + NODE.width, from.y + NODE.height / 2, to.y + NODE.height / 2];
  const bend = to.x - NODE.columnGap / 2;
  return `M${left} ${top}H${to.x - NODE.columnGap}C${bend} ${top} ${bend} ${bottom} ${to.x} ${bottom}`;
}
