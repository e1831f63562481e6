import { previousWaves } from "./waves.ts";

interface Linked {
  id: string;
  needs: string[];
  wave?: number;
}

/** A list of ids is a node of its own, so a list that many tasks share is walked once. */
type Node<Task> = Task | string[];

/**
 * The tasks, each after all that it waits for by a dependency or by its wave.
 * `onCycle` hears of rings in which each task waits for the next; no two of them share a task.
 */
export function walkInOrder<Task extends Linked>(tasks: Task[], onCycle?: (ring: Task[]) => void): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const waveBefore = previousWaves(tasks);
  const visited = new Set<Node<Task>>();
  const finished: Node<Task>[] = [];
  const isTask = (node: Node<Task>): node is Task => !Array.isArray(node);

  function waitsFor(node: Node<Task>): Node<Task>[] {
    if (isTask(node)) return [waveBefore.get(node.wave) ?? [], node.needs];
    return node.flatMap((id) => byId.get(id) ?? []);
  }

  // The walk keeps its own stack: a chain of 10,000 tasks would overflow the call stack.
  function walkFrom(start: Task): void {
    const path: { node: Node<Task>; ahead: Node<Task>[] }[] = [];
    const depthOf = new Map<Node<Task>, number>();
    let next: Node<Task> | undefined = start;
    do {
      if (next === undefined) {
        const node = path.pop()?.node ?? start;
        depthOf.delete(node);
        finished.push(node);
      } else if (depthOf.has(next)) {
        const ring = path.slice(depthOf.get(next)).map((step) => step.node);
        onCycle?.(ring.filter(isTask));
        return;
      } else if (!visited.has(next)) {
        visited.add(next);
        depthOf.set(next, path.length);
        path.push({ node: next, ahead: waitsFor(next) });
      }
      next = path.at(-1)?.ahead.pop();
    } while (path.length > 0);
  }

  for (const task of tasks) walkFrom(task);
  return finished.filter(isTask);
}
