import { PHASE_WORD, TASK_WORD, WAVE_WORD } from "../text/vocabulary.ts";
import { entriesOf, type Field } from "./fields.ts";
import { kindOfLabel } from "./labels.ts";
import type { Line } from "./lines.ts";
import type { Item } from "./outline.ts";
import { INLINE_DEPENDENCY } from "./read-item.ts";
import type { ReferenceReader } from "./references.ts";
import { findTables, type Table } from "./tables.ts";

/** Something that the plan says about the order of some tasks. */
export interface Statement {
  /** `follows` adds a dependency and leaves document order in force; `needs` replaces that order. */
  kind: "needs" | "follows" | "blocks" | "wave" | "phase";
  tasks: string[];
  value: string;
  line: number;
}

const GROUP_HEADING = new RegExp(
  String.raw`^[^\p{L}\d]*(?:(${WAVE_WORD})|${PHASE_WORD})\s*(\d+(?:\.\d+)?|[a-z]\b)`,
  "iu",
);
const TASK_COLUMN = new RegExp(`^(?:(?:${TASK_WORD})(?: ?(?:ids?|#|\\(s\\)))?|id|#)$`, "iu");

export function statementsOfItem({ id, title, head, sections }: Item, fields: Field[]): Statement[] {
  const tasks = [id];
  const statements = fields.flatMap((field): Statement[] => {
    const { kind, line } = field;
    if (kind !== "needs" && kind !== "blocks" && kind !== "wave") return [];
    const entries = entriesOf(field).map(({ text }) => text);
    return (entries.length === 0 ? [""] : entries).map((value) => ({
      kind,
      tasks,
      value,
      line: line.number,
    }));
  });
  const inline = INLINE_DEPENDENCY.exec(title)?.[1];
  if (inline !== undefined) statements.push({ kind: "follows", tasks, value: inline, line: head.number });
  for (const { text, line } of sections) {
    const [, wave, value] = GROUP_HEADING.exec(text) ?? [];
    if (value !== undefined)
      statements.push({ kind: wave === undefined ? "phase" : "wave", tasks, value, line: line.number });
  }
  return statements;
}

/** What tables and Kiro's JSON block of waves say, outside any task. */
export function statementsOfContext(lines: Line[], reader: ReferenceReader): Statement[] {
  const fromTables = findTables(lines).flatMap((table) => readTable(table, reader));
  return [...fromTables, ...lines.flatMap((line) => readWaveBlock(line, reader))];
}

function readTable({ header, rows }: Table, reader: ReferenceReader): Statement[] {
  const plural = header.findIndex((title) => /^tasks$/i.test(title));
  const taskColumn = plural >= 0 ? plural : header.findIndex((title) => TASK_COLUMN.test(title));
  if (taskColumn < 0) return [];
  return header.flatMap((title, column) => {
    const kind = kindOfLabel(title);
    if (kind !== "wave" && kind !== "needs") return [];
    // Beside a list of tasks, a bare number under "Depends on" may as well be a wave or a phase.
    if (kind === "needs" && plural >= 0) return [];
    return rows.map(({ cells, line }): Statement => {
      const { tasks } = reader.read(cells[taskColumn] ?? "", line);
      return { kind, tasks, value: cells[column] ?? "", line };
    });
  });
}

function readWaveBlock({ kind, fence, number: line }: Line, reader: ReferenceReader): Statement[] {
  if (kind !== "opening" || fence?.language !== "json") return [];
  const json = fence.body.map(({ text }) => text).join(" ");
  if (!/^\s*\{\s*"waves"\s*:/i.test(json)) return [];
  return [...json.matchAll(/\{[^{}]*\}/g)].flatMap(([wave], position): Statement[] => {
    const list = /"tasks"\s*:\s*\[([^\]]*)\]/i.exec(wave)?.[1] ?? "";
    const value = /"(?:id|wave)"\s*:\s*"?(\d+)/i.exec(wave)?.[1] ?? String(position + 1);
    return [{ kind: "wave", tasks: reader.read(list, line).tasks, value, line }];
  });
}
