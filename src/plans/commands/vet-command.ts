import type { Mention } from "./mention.ts";
import * as programs from "./programs.ts";
import { type Segment, splitShell, withoutQuoted } from "./split-shell.ts";

export const REASONS = {
  fails: "it is expected to fail",
  history: "it commits, pushes or changes git's state",
  deploys: "it deploys, publishes or lands",
  neverEnds: "it starts a server or a watcher, which never ends",
  checkout: "it reaches into the main checkout by path",
  outside: "it leaves the workspace by path",
  placeholder: "it holds a placeholder",
  inspects: "it only inspects",
  misleads: "its exit code does not say whether the task is done",
  prose: "it is only mentioned in prose",
  work: "it is a step of the work, and verifies nothing",
} as const;

const PLACEHOLDER =
  /<[A-Za-z][\w ./:|-]*[\w]>|\{\{|(?:^|\s)(?:\.\.\.|…)(?:\s|$)|\bpath\/to\/|\bYOUR_|^(?:TODO|TBD)$|\s\[[a-z]{3}[\w -]*\](?:\s|$)/;
const LEAVES_WORKSPACE = /(?:^|[\s;&(])cd\s+["']?(?:~|\$HOME|\/(?:Users|home)\/|[A-Z]:\\)/;
/** Given as acceptance, `ls out.txt` says that the file must exist. */
const ASSERTS_A_PATH = /^(?:ls|stat)(?: -\w+)*(?: [\w.*/][\w.*/-]*)+$/;
const INNER_SHELL = /\b(?:ba|z)?sh -\w*c (['"])(.*?)\1/s;
const ABSOLUTE_PATH = /(?:^|\s)(?:cd ["']?\/|["']?(?:~|\/Users|\/home)\/)/;
/** One that an earlier step has set, and that a check would not have. */
const STEP_VARIABLE = /\$\{?(?!HOME|PWD|PATH|TMPDIR)[A-Z_]{2,}/;

/** Why a command must not run as a check; `undefined` when it should. */
export function vetCommand(mention: Mention, checkout?: string): string | undefined {
  const { command, folder, role, expects } = mention;
  const segments = splitShell(command);
  const everything = [...segments, ...splitShell(INNER_SHELL.exec(command)?.[2] ?? "")];
  const runs = (pattern: RegExp): boolean => everything.some((segment) => pattern.test(segment.text));
  if (runs(programs.CHANGES_HISTORY)) return REASONS.history;
  if (runs(programs.DEPLOYS)) return REASONS.deploys;
  if (neverEnds(command, everything)) return REASONS.neverEnds;
  if (expects === "fail") return REASONS.fails;
  if (checkout !== undefined && namesPath(`${folder ?? ""} ${command}`, checkout)) return REASONS.checkout;
  if (LEAVES_WORKSPACE.test(command) || /^(?:[/~$]|\.\.)/.test(folder ?? "")) return REASONS.outside;
  if (PLACEHOLDER.test(withoutQuoted(command))) return REASONS.placeholder;
  if (role === "prose") return REASONS.prose;
  if (role === "check" && ASSERTS_A_PATH.test(command)) return undefined;
  if (onlyInspects(segments)) return REASONS.inspects;
  if (misleads(mention, segments)) return REASONS.misleads;
  return role === "check" ? undefined : vetStep(mention, segments);
}

/** A step is not meant as a check, so it must show that it is one. */
function vetStep({ command, expects }: Mention, segments: Segment[]): string | undefined {
  const work = segments.map((segment) => segment.text).filter((text) => !/^(?:cd|echo|source)\b/.test(text));
  if (command.startsWith("set -e\n") || work.some((text) => programs.PREPARES.test(text)))
    return REASONS.work;
  if (ABSOLUTE_PATH.test(command)) return REASONS.outside;
  if (STEP_VARIABLE.test(command) && !/\w=/.test(command)) return REASONS.placeholder;
  const last = work.at(-1) ?? "";
  if (programs.VERIFIES.test(last) || expects === "pass") return undefined;
  if (programs.SEARCHES.test(last)) return REASONS.inspects;
  if (expects === undefined) return REASONS.work;
  return programs.RUNS_INLINE_CODE.test(last) ? undefined : REASONS.misleads;
}

function neverEnds(command: string, segments: Segment[]): boolean {
  if (/^timeout\s/.test(command)) return false;
  const backgrounded = (index: number): boolean => segments[index + 1]?.joiner === "&";
  return segments.some(({ text }, index) => programs.NEVER_ENDS.test(text) && !backgrounded(index));
}

function namesPath(command: string, path: string): boolean {
  const [, ...afterEach] = command.split(path.replace(/(?<=.)\/$/, ""));
  return afterEach.some((rest) => !/^[\w.-]/.test(rest));
}

function onlyInspects(segments: Segment[]): boolean {
  const writes = (text: string): boolean => /(?<!2)>(?!&)/.test(text);
  return segments.every(({ text }) => /^cd\b/.test(text) || (programs.INSPECTS.test(text) && !writes(text)));
}

function misleads({ command, expects }: Mention, segments: Segment[]): boolean {
  const last = segments.at(-1);
  if (last === undefined || command.startsWith("set -e\n")) return false;
  // A search that rightly finds nothing exits 1.
  const negated = segments.some(({ text }) => text.startsWith("!"));
  if (programs.SEARCHES.test(last.text) && expects === "no-match" && !negated) return true;
  const alwaysSucceeds = /^(?:true|:|exit 0)$/.test(last.text) || programs.INSPECTS.test(last.text);
  const exitsEarlier = segments.slice(0, -1).some(({ text }) => /^(?:exit|set -\w*[eo])\b/.test(text));
  return alwaysSucceeds && !exitsEarlier && ["||", ";", "|"].includes(last.joiner);
}
