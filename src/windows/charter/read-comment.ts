import * as z from "zod";
import { FAILURE_ACTIONS } from "./duty.ts";
import { Flaw } from "./flaw.ts";

const text = z.string().trim().min(1).max(4000);
const lowered = z.string().toLowerCase();

const commentSchema = z
  .strictObject({
    id: z.string().regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "Use up to 64 letters, digits, dots and dashes"),
    when: text,
    executor: lowered.pipe(z.enum(["runner", "agent", "operator"])),
    check: text,
    protect: text,
    "on-failure": lowered.pipe(z.enum(FAILURE_ACTIONS)),
    informative: text,
    "informative-section": text,
  })
  .partial();

/** What a `<!-- pawl: key=value key="a value" -->` comment says of its sentence. */
export type Comment = z.output<typeof commentSchema>;

const PAIR = /([\w-]+)=(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”|([^\s"'“]+))(?:\s+|$)/gy;

export function readComment(markup: string | undefined): Comment {
  if (markup === undefined) return {};
  const body = markup.replace(/^<!--\s*pawl\s*[:：]|-->$/gi, "").trim();
  const matches = [...body.matchAll(PAIR)];
  const unread = body.slice(matches.map(([all]) => all).join("").length);
  if (unread !== "" || matches.length === 0)
    throw refuse(`It takes key="value" pairs, such as informative="the reason", and not "${unread}"`);

  const pairs = matches.map(([, key = "", quoted, ...others]) => [
    key.toLowerCase(),
    quoted?.replace(/\\(["\\])/g, "$1") ?? others.find((value) => value !== undefined),
  ]);
  if (new Set(pairs.map(([key]) => key)).size < pairs.length) throw refuse("It has a key twice");
  const parsed = commentSchema.safeParse(Object.fromEntries(pairs));
  if (!parsed.success)
    throw refuse(parsed.error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));

  const comment = parsed.data;
  if (reasonOf(comment) !== undefined && pairs.length > 1)
    throw refuse("An informative mark takes no other key");
  if (
    [comment.check, comment.protect, comment.executor === "operator" || undefined].filter(Boolean).length > 1
  )
    throw refuse("It takes only one of check, protect and executor=operator");
  return comment;
}

/** Why the sentence is no duty, if the comment says so. */
export function reasonOf(comment: Comment): string | undefined {
  return comment.informative ?? comment["informative-section"];
}

function refuse(cause: string): Flaw {
  return new Flaw("bad-binding", `The comment cannot be read. ${cause}.`);
}
