import type { Problem } from "../../core/errors.ts";
import type { PlanTask } from "../plan.ts";
import type { Edge } from "../reading.ts";

const MAX_LINKS_SHOWN = 8;

interface Link {
  text: string;
  line?: number;
  fix?: string;
}

/** Says why each task of a ring waits for the next, since order and waves make links that nobody wrote. */
export function explainCycle(ring: PlanTask[], stated: Map<string, Edge[]>): Problem {
  const links = ring.map((task, index) => explainLink(task, ring[(index + 1) % ring.length] ?? task, stated));
  const shown = links.slice(0, MAX_LINKS_SHOWN).map((link) => link.text);
  if (links.length > shown.length) shown.push(`and ${links.length - shown.length} more`);
  return {
    line: links.find((link) => link.line !== undefined)?.line ?? ring[0]?.line,
    message: `The dependencies form a cycle: ${shown.join("; ")}.`,
    fix: links.find((link) => link.fix !== undefined)?.fix ?? "Remove one of these dependencies.",
  };
}

function explainLink(task: PlanTask, on: PlanTask, stated: Map<string, Edge[]>): Link {
  const edge = stated.get(task.id)?.find((candidate) => candidate.on === on.id);
  if (edge !== undefined) {
    return { text: `task ${task.id} depends on task ${on.id} (line ${edge.line})`, line: edge.line };
  }
  if (task.wave !== undefined && on.wave !== undefined) {
    return {
      text: `task ${task.id} is in wave ${task.wave}, after task ${on.id} in wave ${on.wave}`,
      fix: "Put each task in a wave no earlier than those of its dependencies.",
    };
  }
  return {
    text: `task ${task.id} states no dependencies, so it follows task ${on.id}`,
    fix: `Reorder the tasks, or state the dependencies of task ${task.id}, even as "none".`,
  };
}
