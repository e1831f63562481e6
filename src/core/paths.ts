const GLOB_CHARACTER = /[*?{]/;

/**
 * Whether two named files, folders or globs may cover the same file. A doubt counts as an overlap.
 * Square brackets are plain text, since route files such as `[id].tsx` are commoner than character classes.
 */
export function pathsOverlap(a: string, b: string): boolean {
  if (a === b) return true;
  const left = segmentsOf(a);
  const right = segmentsOf(b);
  for (const [depth, one] of left.entries()) {
    const other = right[depth];
    if (other === undefined) return !namesOnlyFiles(right.at(-1));
    if (one === "**" || other === "**") return endsMayMatch(left.at(-1) ?? "", right.at(-1) ?? "");
    if (!segmentsMayMatch(one, other)) return false;
  }
  return left.length === right.length || !namesOnlyFiles(left.at(-1));
}

export function isGlob(path: string): boolean {
  return GLOB_CHARACTER.test(path);
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "" && segment !== ".");
}

/** Such as `*.ts`, which holds nothing below it. */
function namesOnlyFiles(segment = ""): boolean {
  return isGlob(segment) && hasExtension(segment);
}

function hasExtension(segment: string): boolean {
  return /.\.\w+$/.test(segment);
}

/** Below `**` any depth is possible, so only two file names can rule an overlap out. */
function endsMayMatch(one: string, other: string): boolean {
  return !hasExtension(one) || !hasExtension(other) || segmentsMayMatch(one, other);
}

function segmentsMayMatch(one: string, other: string): boolean {
  if (!isGlob(one) && !isGlob(other)) return one === other;
  return mayFit(one, other) && mayFit(other, one);
}

/** Whether `name` can start and end with the fixed start and end of `pattern`. */
function mayFit(pattern: string, name: string): boolean {
  if (!isGlob(pattern)) return true;
  const [start, end] = fixedEnds(pattern);
  if (!isGlob(name)) return name.startsWith(start) && name.endsWith(end);
  const [nameStart, nameEnd] = fixedEnds(name);
  const startsAgree = start.startsWith(nameStart) || nameStart.startsWith(start);
  return startsAgree && (end.endsWith(nameEnd) || nameEnd.endsWith(end));
}

function fixedEnds(pattern: string): [string, string] {
  const parts = pattern.split(/[*?{}]/);
  return [parts[0] ?? "", parts.at(-1) ?? ""];
}
