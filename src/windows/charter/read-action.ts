import type { Context, Resolved } from "./context.ts";
import type { Binding } from "./duty.ts";
import { Flaw } from "./flaw.ts";
import { resolveCommand } from "./resolve-command.ts";
import { resolveFile, resolveGuarded, resolvePlan } from "./resolve-paths.ts";
import { asCode, CODE, type Wording } from "./wording.ts";

const RUN = "(?:re-?run|run|execute)";
const MODIFY = "(?:modify|touch|change|edit|alter|update|write to|make (?:any )?changes to)";
const NEWS =
  "(?:(?:an?|the|your|its) )?(?:short |brief )?(?:(?:status|progress|final) )?(?:report|update|summary|progress|status)";
const ME = "(?:me|us|the operator)";
const WORK =
  "(?:it|something|progress|(?:the |its |your |a |all |some )?(?:work|changes?|results?|diff|commit|window))";

/** The verbs of the grammar, for a lead-in that ends in one. */
export const VERB = `(?:${RUN}|${MODIFY}|write|read|recite)`;

type Binder = (groups: (string | undefined)[], wording: Wording, context: Context) => Resolved<Binding>;

function whole(pattern: string): RegExp {
  return new RegExp(`^(?:${pattern})$`, "i");
}

function bindPlainly(value: Binding): Binder {
  return () => ({ value, resolutions: [] });
}

function bindFile(kind: "file" | "recital"): Binder {
  return ([phrase = ""], wording, context) => {
    const { value, resolutions } = resolveFile(phrase, wording, context);
    return { value: { kind, path: value }, resolutions };
  };
}

const bindPlan: Binder = ([phrase = "", file], wording, context) => {
  const { value, resolutions } = resolvePlan(phrase, file && (wording.codeOf(file) ?? file), context);
  return { value: { kind: "plan", path: value }, resolutions };
};

const bindCommand: Binder = (groups, wording, context) => {
  const phrase = groups.find((group) => group !== undefined) ?? "";
  const name = wording.codeOf(phrase) ?? phrase;
  if (/^\S+\.(?:md|markdown)$/i.test(name)) return bindPlan([phrase, phrase], wording, context);
  const { value, resolutions } = resolveCommand(phrase, wording, context);
  return { value: { kind: "command", command: value }, resolutions };
};

const bindReport: Binder = ([one, other], wording, context) => {
  const named = splitList(one ?? other ?? "").filter((phrase) => !whole(ME).test(phrase));
  const sinks = named.map((phrase) => {
    const sink =
      wording.codeOf(phrase) ?? context.sinks.find((name) => name.toLowerCase() === phrase.toLowerCase());
    if (sink) return sink;
    const rewrite = /^[\w.-]+$/.test(phrase) ? { from: phrase, to: asCode(phrase.toLowerCase()) } : undefined;
    throw new Flaw("no-executor", `The config has no sink named "${wording.restore(phrase)}".`, rewrite);
  });
  return { value: { kind: "report", sinks }, resolutions: [] };
};

const ACTIONS: [RegExp, Binder][] = [
  [
    whole(
      `(?:${RUN}|follow|complete|finish|work through|carry out) ((?:this|the|my|our) plan(?: (?:in |at )?(${CODE}|\\S+\\.\\w+))?)`,
    ),
    bindPlan,
  ],
  [whole(`(?:work through|carry out) ((${CODE}|\\S+\\.md))`), bindPlan],
  [
    whole(
      `(?:report(?: back| in| ${NEWS})?|(?:send|post|give|write(?= an? | me ))(?: ${ME})? ${NEWS}|(?:notify|update) ${ME})(?: to ${ME})?(?: (?:to|on|via|in|through) (.+))?|notify (.+)`,
    ),
    bindReport,
  ],
  [whole(`(?:${RUN}|pass) (.+)|(?:ensure|make sure)(?: that)? (.+) pass(?:es)?`), bindCommand],
  [whole(`(?:commit|land)(?: ${WORK})?`), bindPlainly({ kind: "commit" })],
  [
    whole(`(?:review and approve|approve|review|sign off(?: on)?)(?: ${WORK})?`),
    bindPlainly({ kind: "approval" }),
  ],
  [whole("(?:update|write to|write|edit|revise|refresh) (.+)"), bindFile("file")],
  [whole("(?:re-?read|read|recite|reaffirm) (.+?)(?: in full| verbatim)?"), bindFile("recital")],
];

/** What "run the smoke test" or "send a report" binds to. Every word must be accounted for. */
export function readAction(action: string, wording: Wording, context: Context): Resolved<Binding> {
  for (const [pattern, bind] of ACTIONS) {
    const [matched, ...groups] = pattern.exec(action) ?? [];
    if (matched !== undefined) return bind(groups, wording, context);
  }
  throw new Flaw(
    "no-check",
    "Pawl cannot check this action. It can check run, report, update, commit, recite, approve and never modify.",
    /^check in$/i.test(action) ? { from: action, to: "report" } : undefined,
  );
}

/** The action of a prohibition. Only a change to a path can be stopped. */
export function readForbidden(action: string, wording: Wording, context: Context): Resolved<Binding> {
  const [, list] =
    whole(`${MODIFY}(?:(?:,|,? or) (?:${MODIFY}|delete|remove|rename|move))* (.+)`).exec(action) ?? [];
  if (list === undefined) {
    const [removal] = /^(?:delete|remove)\b/i.exec(action) ?? [];
    const message =
      "Pawl can stop only changes to paths. Bind a check that detects a breach, or attest to it.";
    throw new Flaw("no-check", message, removal === undefined ? undefined : { from: removal, to: "modify" });
  }
  const guarded = splitList(list).map((phrase) => resolveGuarded(phrase, wording, context));
  return {
    value: { kind: "guard", paths: [...new Set(guarded.flatMap(({ value }) => value))] },
    resolutions: guarded.flatMap(({ resolutions }) => resolutions),
  };
}

function splitList(list: string): string[] {
  return list.split(/,? (?:and|or|nor) |, /i).filter((item) => item !== "");
}
