import { type FieldKind, kindOfLabel } from "./labels.ts";
import { contentOf, indentOf, isBlank, isListItem, isRule, type Line, readBox } from "./lines.ts";

/** A labelled part of a task, such as `**Files:** a, b` with any list or fence that follows it. */
export interface Field {
  kind: FieldKind;
  label: string;
  line: Line;
  value: string;
  body: Line[];
}

const LABELLED = /^([*_]{0,3})([^:：`]{1,60})[:：]([*_]{0,3})(.*)$/;
/** Where a second field starts on the same line. */
const NEXT_LABEL =
  /(`[^`]*`)|(?<=[\s|·;,])(?=\*\*[^*:：`]{1,30}(?:[:：]\*\*|\*\*[:：]))|\s[|·]\s(?=[\p{L} ]{1,20}[:：])/gu;
const STEP = /^\W*(?:step|步骤|ステップ)\s*\d/i;
const HEADING = /^#{1,6}\s/;

export function findFields(lines: Line[]): Field[] {
  const fields: Field[] = [];
  let open: Field | undefined;
  for (const line of lines) {
    const started = line.kind === "prose" ? readFields(line) : [];
    if (open !== undefined && !continues(open, line, started[0])) open = undefined;
    if (open === undefined) {
      fields.push(...started);
      open = started.at(-1);
    } else if (!isBlank(line)) {
      open.body.push(line);
    }
  }
  return fields;
}

/** The field's value, then each line of prose below it. */
export function entriesOf(field: Field): { text: string; line: Line }[] {
  const below = field.body
    .filter((line) => line.kind === "prose")
    .map((line) => ({ text: contentOf(line), line }));
  return field.value === "" ? below : [{ text: field.value, line: field.line }, ...below];
}

export function readFields(line: Line): Field[] {
  const content = contentOf(line);
  if (!/[:：]/.test(content)) {
    const standsAlone = content.length < 60 && (HEADING.test(line.text) || /^\*\*[^*]+\*\*$/.test(content));
    const kind = standsAlone && readBox(line) === undefined ? kindOfLabel(content) : undefined;
    return kind === undefined ? [] : [{ kind, label: content, line, value: "", body: [] }];
  }
  const holdsSeveral = /[:：].*[:：]/.test(content);
  const parts = holdsSeveral
    ? content.replace(NEXT_LABEL, (_match, code?: string) => code ?? "\n").split("\n")
    : [content];
  return parts.flatMap((part) => readField(part.trim(), line) ?? []);
}

function readField(text: string, line: Line): Field | undefined {
  const [, opening = "", label = "", closing = "", rest = ""] = LABELLED.exec(text) ?? [];
  const kind = kindOfLabel(label);
  if (kind === undefined) return undefined;
  let value = rest.trim().replace(/\s[|·]$|<br ?\/?>$/, "");
  // In `_Files: a.ts_` the emphasis closes after the value.
  const stillOpen = opening !== "" && closing === "" && !label.trimEnd().endsWith(opening);
  if (stillOpen && value.endsWith(opening)) value = value.slice(0, -opening.length);
  return { kind, label, line, value: value.trim(), body: [] };
}

function continues(field: Field, line: Line, started: Field | undefined): boolean {
  if (isBlank(line) || line.kind === "code" || line.kind === "hidden") return true;
  if (isRule(line) || HEADING.test(line.text)) return false;
  if (line.kind === "opening") return ownsFence(field, line);
  if (STEP.test(contentOf(line)) || (started !== undefined && !belongsUnder(field, started))) return false;
  if (indentOf(line) > indentOf(field.line)) return true;
  if (isListItem(field.line)) return false;
  return isListItem(line) ? continuesList(field, line) : continuesProse(field, line);
}

/** After a command in backticks, a fence that names no language is likelier to be its output. */
function ownsFence({ kind, value }: Field, { fence }: Line): boolean {
  if (kind === "acceptance") return !value.includes("`") || /sh$/.test(fence?.language ?? "");
  return kind === "run" && !value.includes("`");
}

/** Such as `- Test: a.test.ts` under Files, or `Expected:` under Verify. */
function belongsUnder(field: Field, inner: Field): boolean {
  if (field.kind === "files")
    return inner.kind === "change" || (inner.kind === "run" && /test/i.test(inner.label));
  if (field.kind !== "acceptance") return false;
  return inner.kind === "expected" || (inner.kind === "run" && field.value === "");
}

function continuesList(field: Field, line: Line): boolean {
  const previous = field.body.at(-1);
  const touches = line.number === (previous ?? field.line).number + 1;
  if (field.value !== "" && !touches) return false;
  if (readBox(line) === undefined) return true;
  // Boxes are steps, unless they are the whole list of an Acceptance field.
  const first = field.body[0];
  return (
    field.kind === "acceptance" && field.value === "" && (first === undefined || readBox(first) !== undefined)
  );
}

function continuesProse(field: Field, line: Line): boolean {
  if (HEADING.test(field.line.text)) return true;
  if (/^\s*\*\*/.test(line.text)) return false;
  if (field.value === "" && field.body.length === 0) return true;
  const previous = field.body.at(-1) ?? field.line;
  return (
    field.kind === "acceptance" && line.number === previous.number + 1 && !/^[\w ]{1,30}:/.test(line.text)
  );
}
