import { groupBy } from "../../core/group-by.ts";
import type { Findings, ReadContext } from "../reading.ts";
import { PHASE_WORD, WAVE_WORD } from "../text/vocabulary.ts";
import { type BoxNode, findBoxNodes } from "./box-tree.ts";
import { findFields } from "./fields.ts";
import { type Heading, readSeriesName, readTaskName, type TaskName } from "./headings.ts";
import type { Line } from "./lines.ts";
import type { Outline } from "./outline.ts";
import { hasSpecKitId, isNumbered, outlineLeaves, outlineSpecKit } from "./outline-boxes.ts";
import { outlineHeadings } from "./outline-headings.ts";
import { outlineInformal } from "./outline-informal.ts";
import { isRealHeading } from "./sections.ts";

const GROUP_WORD = new RegExp(`^(?:${PHASE_WORD}|${WAVE_WORD})$`, "iu");
const TASK_FIELDS = ["needs", "files", "acceptance"];

type Names = Map<Heading, TaskName>;

/** Decides what the plan's tasks are: headings that say so, else checkboxes, else another numbered series. */
export function chooseOutline(lines: Line[], headings: Heading[], context: ReadContext): Outline {
  const real = headings.filter(isRealHeading);
  const named = findTaskNames(real, context);
  const onlyTitle = [...named.keys()].every((heading) => heading === real[0] && heading.level === 1);
  if (!onlyTitle) return outlineHeadings(lines, headings, named, context);

  const nodes = findBoxNodes(lines, headings);
  const withIds = nodes.filter(hasSpecKitId).length;
  if (withIds >= 3 || withIds * 2 > nodes.length) return outlineSpecKit(nodes);
  const bold = findTaskNames(
    headings.filter((heading) => !isRealHeading(heading)),
    context,
  );
  if (bold.size > 0) return outlineHeadings(lines, headings, bold, context);
  if (isNumbered(nodes)) return outlineLeaves(nodes, context.name);
  const series = outlineSeries(lines, real, nodes, context);
  if (series !== undefined) return series;
  if (named.size > 0) return outlineHeadings(lines, headings, named, context);
  const informal = nodes.length === 0 ? outlineInformal(lines, headings, context) : undefined;
  return informal ?? outlineLeaves(nodes, context.name);
}

function findTaskNames(headings: Heading[], findings: Findings): Names {
  const all = headings.flatMap((heading) => {
    const name = readTaskName(heading.text);
    return name === undefined ? [] : [{ heading, name }];
  });
  // Above other tasks, "# Task: …" is the plan's title.
  const tasks = all.filter(
    ({ heading, name }, index) => index > 0 || all.length === 1 || name.id !== "" || heading.level > 1,
  );
  const unnumbered = tasks.filter(({ name }) => name.id === "");
  if (unnumbered.length === tasks.length) {
    return new Map(tasks.map(({ heading, name }, index) => [heading, { ...name, id: String(index + 1) }]));
  }
  for (const { heading } of unnumbered) {
    findings.problems.push({
      line: heading.line.number,
      message: "This task has no number, but others have.",
      fix: "Number it, or reword the heading if it is not a task.",
    });
  }
  return new Map(tasks.filter(({ name }) => name.id !== "").map(({ heading, name }) => [heading, name]));
}

/** Headings such as "Step 1", "US-001" or "1." are tasks when nothing else in the plan has a better claim. */
function outlineSeries(
  lines: Line[],
  headings: Heading[],
  nodes: BoxNode[],
  findings: Findings,
): Outline | undefined {
  const numbered = headings.flatMap((heading) => {
    const name = heading.level === 1 ? undefined : readSeriesName(heading.text);
    return name === undefined ? [] : [{ heading, name }];
  });
  const allSeries = groupBy(
    numbered,
    ({ heading, name }) => `${heading.level} ${name.word} ${name.id.replace(/\d.*/, "")}`,
  );
  // The longest series is the finest, as steps are within phases.
  for (const series of [...allSeries.values()].sort((one, other) => other.length - one.length)) {
    const [first] = series;
    if (first === undefined || !/^\D*0*[01](?:\.[01])*$/.test(first.name.id)) continue;
    const trial: Findings = { problems: [], warnings: [] };
    const outline = outlineHeadings(
      lines,
      headings,
      new Map(series.map(({ heading, name }) => [heading, name])),
      trial,
    );
    if (!holdsTasks(outline, first.name, nodes)) continue;
    const message = `No heading says "Task", so this heading and the others of its series are read as the tasks.`;
    findings.warnings = findings.warnings.concat(
      { line: first.heading.line.number, message },
      trial.warnings,
    );
    return outline;
  }
  return undefined;
}

function holdsTasks({ items }: Outline, first: TaskName & { word: string }, nodes: BoxNode[]): boolean {
  const withFields = items.filter((item) =>
    findFields(item.body).some(({ kind, line }) => TASK_FIELDS.includes(kind) && !/^\s/.test(line.text)),
  );
  if (withFields.length * 2 > items.length) return true;
  if (items.length < 2) return false;
  if (first.word === "" && /^\d/.test(first.id)) {
    return nodes.length === 0 && /tasks|steps|implementation/i.test(items[0]?.sections.at(-1)?.text ?? "");
  }
  return nodes.length === 0 || !GROUP_WORD.test(first.word);
}
