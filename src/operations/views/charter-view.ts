import * as z from "zod";
import type { Charter, CharterProblem, Compilation } from "../../windows/charter/charter.ts";
import type { CharterDiff } from "../../windows/charter/diff-charters.ts";
import { type Duty, EVIDENCE_CLASSES, FAILURE_ACTIONS, type Span } from "../../windows/charter/duty.ts";
import { paraphraseDuty } from "../../windows/charter/explain-duty.ts";
import { nameFrom } from "../../windows/charter/source-text.ts";

/** `start` and `end` are byte offsets. */
const place = z.object({
  file: z.string(),
  line: z.int(),
  endLine: z.int(),
  column: z.int(),
  start: z.int(),
  end: z.int(),
});

export const fixKind = z.enum(["rewrite", "bind", "informative"]);

const dutyView = z.object({
  id: z.string(),
  ...place.shape,
  statement: z.string(),
  core: z.boolean(),
  meaning: z.string(),
  resolutions: z.array(z.string()),
  form: z.string(),
  phase: z.string(),
  actor: z.string(),
  verb: z.string(),
  timing: z.looseObject({ kind: z.string() }),
  binding: z.looseObject({ kind: z.string() }),
  graceMs: z.int(),
  requiredEvidence: z.enum(EVIDENCE_CLASSES),
  failureAction: z.enum(FAILURE_ACTIONS),
  label: z.string().optional(),
  spans: z.array(place),
});

export const problemView = z.object({
  ...place.shape,
  code: z.string(),
  excerpt: z.string(),
  message: z.string(),
  /** The text of the first of `fixes`. */
  fix: z.string(),
  fixes: z.array(z.object({ kind: fixKind, text: z.string() })),
});

const diffView = z.object({
  added: z.array(dutyView),
  changed: z.array(z.object({ before: dutyView, after: dutyView })),
  removed: z.array(dutyView),
  weakened: z.array(z.object({ id: z.string().optional(), reason: z.string() })),
});

export const charterView = z.object({
  duties: z.array(dutyView),
  problems: z.array(problemView),
  informative: z.array(z.object({ ...place.shape, statement: z.string(), reason: z.string() })),
  prose: z.array(z.object({ ...place.shape, statement: z.string() })),
  title: z.string(),
  lengthMs: z.int(),
  digest: z.string(),
  sources: z.array(z.object({ file: z.string(), role: z.string(), sha256: z.string() })),
  challengeFacts: z.array(z.object({ name: z.string(), value: z.string() })),
  diff: diffView.optional(),
});

export type CharterView = z.output<typeof charterView>;
export type DutyView = z.output<typeof dutyView>;
export type ProblemView = z.output<typeof problemView>;
export type DiffView = z.output<typeof diffView>;

export function viewCharter({ charter, problems, prose }: Compilation, root: string): CharterView {
  const { duties, informative, settings, digest, sources, challengeFacts }: Charter = charter;
  return {
    duties: duties.map((duty) => viewDuty(duty, root)),
    problems: problems.map(viewProblem),
    informative: informative.map(({ span, ...rest }) => ({ ...viewSpan(span), ...rest })),
    prose: prose.map(({ span, statement }) => ({ ...viewSpan(span), statement })),
    title: settings.title,
    lengthMs: settings.lengthMs,
    digest,
    sources: sources.map(({ path, role, sha256 }) => ({ file: nameFrom(root, path), role, sha256 })),
    challengeFacts,
  };
}

export function viewProblem({ span, ...problem }: CharterProblem): ProblemView {
  return { ...viewSpan(span), ...problem, fix: problem.fixes[0].text };
}

export function viewDiff({ added, changed, removed, weakened }: CharterDiff, root: string): DiffView {
  const view = (duty: Duty): DutyView => viewDuty(duty, root);
  return {
    added: added.map(view),
    changed: changed.map(({ before, after }) => ({ before: view(before), after: view(after) })),
    removed: removed.map(view),
    weakened,
  };
}

function viewDuty(duty: Duty, root: string): DutyView {
  return {
    ...duty,
    ...viewSpan(duty.spans[0]),
    meaning: paraphraseDuty(duty, root),
    spans: duty.spans.map(viewSpan),
  };
}

function viewSpan({ sha256: _, ...rest }: Span): z.output<typeof place> {
  return rest;
}
