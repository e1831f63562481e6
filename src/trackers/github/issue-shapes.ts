import * as z from "zod";
import { foldLabel } from "../labels.ts";
import { MARKER_PATTERN } from "../vet.ts";

export const timeShape = z.iso.datetime({ offset: true }).transform(Date.parse);

/** A deleted account has none. */
const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? "ghost");

const text = z
  .string()
  .nullish()
  .transform((body) => (body ?? "").replaceAll("\r\n", "\n"));

const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);

export const labelsShape = z.array(label.transform(foldLabel));

export const commentShape = z.object({
  id: z.coerce.string(),
  body: text,
  user: login,
  author_association: z.string().optional(),
  created_at: timeShape,
});

export const issueShape = commentShape.extend({
  number: z.number(),
  html_url: z.string(),
  repository_url: z.string(),
  title: z.string(),
  labels: labelsShape,
  state: z.enum(["open", "closed"]),
  state_reason: z.string().nullish(),
  updated_at: timeShape,
  closed_at: timeShape.nullish(),
  pull_request: z.unknown().optional(),
});

export const eventShape = z.object({
  event: z.string(),
  actor: login,
  created_at: timeShape,
  label: label.transform(foldLabel).optional(),
});

export type Issue = z.output<typeof issueShape>;

const MARKER_LINE = new RegExp(`^<!-- pawl-marker (${MARKER_PATTERN}) -->(?:\\n|$)`);

/** A marker is the first line and nowhere else, so that no text which Pawl quotes can carry one. */
export function withMarker(body: string, marker: string | undefined): string {
  if (marker !== undefined) return `<!-- pawl-marker ${marker} -->\n${body}`;
  return MARKER_LINE.test(body) ? `\\${body}` : body;
}

export function splitMarker(written: string, isTrusted: boolean): { body: string; marker?: string } {
  const found = isTrusted ? MARKER_LINE.exec(written) : null;
  return { body: written.slice(found?.[0].length).trimEnd(), marker: found?.[1] };
}
