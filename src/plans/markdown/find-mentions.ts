import { announcesFailure, readExpectation } from "../commands/expectation.ts";
import type { Mention } from "../commands/mention.ts";
import { readScript } from "../commands/read-script.ts";
import { saysToRun, spotCommands } from "../commands/spot-commands.ts";
import { withoutCode } from "../text/inline.ts";
import { type Field, readFields } from "./fields.ts";
import { contentOf, type Fence, isBlank, isListItem, joinLines, type Line, readBox } from "./lines.ts";

const SHELL_LANGUAGE = /^(?:bash|sh|shell|zsh|console|terminal|shell-session)$/;
const INTRODUCES_CONTENT =
  /^\W*(?:step \d+\W+)?(?:create|add|append|replace|write|insert|update|change|find|with|to)\b/i;
const STARTS_STEP = /^\s*(?:\*\*|#|\d+[.)]\s)/;
const UNFINISHED = /(?:,|\b(?:and|then|with|via|run|running))$/i;

/** What the lines so far say about the commands that come next. */
interface Walk {
  mentions: Mention[];
  /** The latest commands, which an `Expected:` line speaks of. */
  latest: Mention[];
  /** The latest line of prose. */
  lead: string;
  stepFails: boolean;
}

/** Every command in a task's lines, with the role and the outcome that the text around it gives. */
export function findMentions(lines: Line[], fields: Field[]): Mention[] {
  const roles = rolesByLine(fields);
  const walk: Walk = { mentions: [], latest: [], lead: "", stepFails: false };
  for (const line of lines) {
    const role = roles.get(line) ?? "prose";
    if (line.kind === "opening" && line.fence !== undefined)
      record(walk, readFence(line.fence, role, walk.lead));
    else if (line.kind === "prose" && !isBlank(line)) readProse(walk, line, role);
  }
  return walk.mentions;
}

function rolesByLine(fields: Field[]): Map<Line, Mention["role"]> {
  const roles = new Map<Line, Mention["role"]>();
  for (const { kind, line, body } of fields) {
    if (kind !== "acceptance" && kind !== "run") continue;
    for (const own of [line, ...body]) roles.set(own, kind === "acceptance" ? "check" : "step");
  }
  return roles;
}

function readProse(walk: Walk, line: Line, role: Mention["role"]): void {
  const content = contentOf(line);
  const own = readFields(line);
  const isWrapped = !isListItem(line) && UNFINISHED.test(walk.lead);
  const opening = isWrapped ? walk.lead : "";
  walk.lead = content;
  const expected = own.find((field) => field.kind === "expected");
  if (expected === undefined || own.length > 1) {
    const startsStep = readBox(line) !== undefined || STARTS_STEP.test(line.text);
    if (startsStep && own[0]?.kind !== "run") {
      walk.stepFails = !content.includes("`") && announcesFailure(content);
      walk.latest = [];
    }
    const value = own.find((field) => field.kind === "acceptance" || field.kind === "run")?.value;
    record(walk, spotCommands(value ?? content, line.number, role, opening));
  }
  if (expected === undefined) return;
  const expects = readExpectation(expected.value) ?? "output";
  for (const mention of walk.latest) {
    if (expects !== "output" || mention.expects === undefined) mention.expects = expects;
  }
  walk.latest = [];
  walk.stepFails = false;
}

function record(walk: Walk, found: Mention[]): void {
  for (const mention of found) {
    if (walk.stepFails) mention.expects ??= "fail";
    walk.mentions.push(mention);
  }
  if (found.some((mention) => mention.role !== "prose")) walk.latest = found;
}

function readFence(fence: Fence, role: Mention["role"], lead: string): Mention[] {
  const { language, body } = fence;
  if (language === "json") return role === "check" ? readJsonCommand(body) : [];
  const isShell = SHELL_LANGUAGE.test(language);
  const words = withoutCode(lead);
  if (!isShell && !/^(?:text|)$/.test(language)) return [];
  if (/^\W*(?:expect|output)/i.test(words)) return [];
  if (role !== "prose") return readScript(body, role);
  const isContent =
    body[0]?.text.trimStart().startsWith("#!") || (INTRODUCES_CONTENT.test(words) && !saysToRun(words));
  return !isContent && (isShell || /\brun\b/i.test(words)) ? readScript(body, "step") : [];
}

/** Some planners put the check in a block of metadata: `{"command": "…", "expected": "…"}`. */
function readJsonCommand(body: Line[]): Mention[] {
  const expected = /"expected"\s*:\s*"(.*)/.exec(joinLines(body))?.[1] ?? "";
  return body.flatMap((line): Mention[] => {
    const quoted = /"(?:command|verifyCommand)"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/nt])+")/u.exec(line.text)?.[1];
    if (quoted === undefined) return [];
    return [
      {
        command: String(JSON.parse(quoted)),
        line: line.number,
        role: "check",
        expects: readExpectation(expected),
      },
    ];
  });
}
