import { groupBy } from "../../core/group-by.ts";
import type { Edge, Findings, ReadTask } from "../reading.ts";
import { type ReferenceReader, saysNone } from "./references.ts";
import type { Statement } from "./statements.ts";

const ALL_EARLIER = /^\W*(?:all|every|everything|previous|prior|above)\b/i;

interface Linking {
  reader: ReferenceReader;
  findings: Findings;
  /** The tasks of each phase and wave. */
  groups: Map<string, Statement[]>;
}

/** Applies what the plan says about order: gives tasks their waves, frees those that state dependencies. */
export function linkTasks(
  read: ReadTask[],
  statements: Statement[],
  reader: ReferenceReader,
  findings: Findings,
): { tasks: ReadTask[]; edges: Edge[] } {
  const waves = assignWaves(statements, findings);
  const grouping = statements.filter(({ kind }) => kind === "wave" || kind === "phase");
  const groups = groupBy(
    grouping,
    ({ kind, value }) => `${kind} ${kind === "wave" ? numberIn(value) : value.toLowerCase()}`,
  );
  const ordering = statements.filter(({ kind }) => kind !== "wave" && kind !== "phase");
  const results = ordering.map((statement) => ({
    statement,
    ...follow(statement, { reader, findings, groups }),
  }));
  const needs = results.filter(({ statement }) => statement.kind === "needs");
  const freed = new Set(needs.flatMap(({ statement, understood }) => (understood ? statement.tasks : [])));
  const tasks = read.map((task) => {
    const wave = waves.get(task.id)?.wave;
    return { ...task, free: freed.has(task.id), ...(wave === undefined ? {} : { wave }) };
  });
  return { tasks, edges: results.flatMap((result) => result.edges) };
}

function follow(statement: Statement, linking: Linking): { edges: Edge[]; understood: boolean } {
  const { kind, tasks, value, line } = statement;
  const references = linking.reader.read(value, line);
  const members = references.groups.map((group) => membersOf(group, linking));
  const link = (others: string[], wholeGroup: boolean): Edge[] =>
    tasks.flatMap((id) =>
      others
        .filter((other) => !wholeGroup || other !== id)
        .map((other) =>
          kind === "blocks"
            ? { task: other, on: id, line, wholeGroup }
            : { task: id, on: other, line, wholeGroup },
        ),
    );
  const edges = [...link(references.tasks, false), ...link(members.flat(), true)];
  const understood = saysNone(value) || (edges.length > 0 && members.every((ids) => ids.length > 0));
  if (!understood && kind === "needs" && tasks.length > 0 && !ALL_EARLIER.test(value)) {
    const message = `"${value}" names no task of this plan, so it is not a dependency of task ${tasks.join(", ")}.`;
    linking.findings.warnings.push({ line, message });
  }
  return { edges, understood };
}

function membersOf(group: string, { groups, reader }: Linking): string[] {
  const stated = groups.get(group)?.flatMap((statement) => statement.tasks);
  if (stated !== undefined) return stated;
  // With no such heading, phase 2 is the tasks numbered 2.1, 2.2 and so on.
  const [kind, number = ""] = group.split(" ");
  return kind === "phase" ? reader.below(number).filter((id) => id !== number) : [];
}

function numberIn(value: string): number | undefined {
  const digits = /\d+(?:\.\d+)?/.exec(value.normalize("NFKC"))?.[0];
  return digits === undefined ? undefined : Number(digits);
}

function assignWaves(
  statements: Statement[],
  findings: Findings,
): Map<string, { wave: number; line: number }> {
  const waves = new Map<string, { wave: number; line: number }>();
  for (const { tasks, value, line } of statements.filter(({ kind }) => kind === "wave")) {
    const wave = numberIn(value);
    if (wave === undefined) {
      if (!saysNone(value))
        findings.warnings.push({ line, message: `The wave "${value}" is not a number, so it is ignored.` });
      continue;
    }
    for (const id of tasks) {
      const earlier: { wave: number; line: number } = waves.get(id) ?? { wave, line };
      waves.set(id, earlier);
      if (earlier.wave === wave) continue;
      findings.problems.push({
        line,
        message: `Task ${id} is in wave ${wave} here, but in wave ${earlier.wave} on line ${earlier.line}.`,
        fix: "Give the task the same wave in both places.",
      });
    }
  }
  return waves;
}
