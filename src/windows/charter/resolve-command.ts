import { slugOf } from "../../core/names.ts";
import { shapeOfCode } from "../../plans/commands/command-shape.ts";
import type { Context, Resolved } from "./context.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import { asCode, type Wording } from "./wording.ts";

const FILLER = /^(?:the|our|my|all|full|whole|tests?|suite|scripts?|checks?|target|command|run)$/;
const AS_SCRIPT: Record<string, string> = { linter: "lint", linting: "lint", formatter: "format" };

/** A command in backticks, or the one script of the repository that words such as "the smoke test" name. */
export function resolveCommand(phrase: string, wording: Wording, context: Context): Resolved<string> {
  const code = wording.codeOf(phrase.replace(/^the (?:command |script )?| (?:command|script)$/gi, ""));
  if (code) return { value: code, resolutions: [] };
  const parts = phrase.split(/,? and |, /i);
  if (parts.length > 1) return resolveEach(parts, wording, context);
  if (!/^[\p{L}\d:_./-]+(?: [\p{L}\d:_./-]+){0,4}$/u.test(phrase))
    throw new Flaw("no-check", "It names no command. Give one, in backticks.");

  const name = toName(phrase);
  const [command, ...others] = findCommands(name, phrase, context);
  if (command !== undefined && others.length === 0)
    return { value: command, resolutions: [`"${phrase}" is ${asCode(command)}`] };
  if (command !== undefined) {
    const choices = [command, ...others].map(asCode).join(" or ");
    throw new Flaw("no-check", `"${phrase}" could be ${choices}.`, { from: phrase, to: asCode(command) });
  }
  const isCommand = ["verifier", "known"].includes(shapeOfCode(phrase) ?? "");
  const guess = isCommand ? phrase : `./scripts/${slugOf(name || "test")}.sh`;
  const message = `No package script, make target or shell script here is "${phrase}". Give its command in backticks.`;
  throw new Flaw("no-check", message, { from: phrase, to: asCode(guess) });
}

function resolveEach(parts: string[], wording: Wording, context: Context): Resolved<string> {
  const all = catchFlaw(() => parts.map((part) => resolveCommand(part, wording, context)));
  // With no guess at a script's name, since the words may be no list of commands at all.
  if (all instanceof Flaw) throw new Flaw(all.code, all.message);
  return {
    value: all.map(({ value }) => `(${value})`).join(" && "),
    resolutions: all.flatMap(({ resolutions }) => resolutions),
  };
}

function findCommands(name: string, phrase: string, { scripts, checks }: Context): string[] {
  if (name === "") return /test|check|suite/i.test(phrase) && checks.length > 0 ? [checks.join(" && ")] : [];
  return scripts
    .filter((script) => toName(script.name) === name || script.command === phrase)
    .map(({ command }) => command);
}

/** "The smoke test", `smoke` and `test:smoke` all give "smoke". */
function toName(words: string): string {
  return words
    .toLowerCase()
    .split(/[ :_-]+/)
    .filter((word) => !FILLER.test(word))
    .map((word) => (Object.hasOwn(AS_SCRIPT, word) ? AS_SCRIPT[word] : word))
    .join(" ");
}
