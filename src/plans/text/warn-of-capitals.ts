import { shapeOfCode } from "../commands/command-shape.ts";
import { readBare } from "../commands/read-bare.ts";
import type { PlanWarning } from "../plan.ts";
import type { ReadTask } from "../reading.ts";
import { findCodeSpans } from "./inline.ts";

/** `NPM TEST`, or `Npm test` as an editor leaves it. `Test Suite` and `CI=1 npm test` are neither. */
const CAPITALISED = /^(?:[A-Z]{2,}(?: [^a-z]*)?$|(?!Test )[A-Z][a-z]+(?: [^A-Z]|$))/;
const CAPITAL_EXTENSION = /^[^a-z]*\.[A-Z]{2,}$/;

/** The true letter case of a command or a file cannot be guessed, so the first of each in capitals is named. */
export function warnOfCapitals(tasks: ReadTask[]): PlanWarning[] {
  const commands = tasks.flatMap((task) =>
    findCapitalisedCommands(task).map((command) => ({
      line: task.line,
      message: `\`${command}\` has capitals, so it is not read as a check. Write commands as you would type them.`,
    })),
  );
  const files = tasks.flatMap(({ line, contract }) =>
    contract.files
      .filter((file) => CAPITAL_EXTENSION.test(file))
      .map((file) => ({
        line,
        message: `${file} is in capitals, and file names count as written. Give them their own letter case.`,
      })),
  );
  return [...commands.slice(0, 1), ...files.slice(0, 1)];
}

function findCapitalisedCommands({ line, contract: { goal, criteria, checks } }: ReadTask): string[] {
  if (checks.length > 0) return [];
  const quoted = findCodeSpans(goal)
    .map(({ code }) => code)
    .filter((code) => CAPITALISED.test(code) && verifiesInLowerCase(code));
  const bare = criteria
    .filter((text) => CAPITALISED.test(text))
    .filter((text) =>
      readBare(text.toLowerCase(), line, "check").some(({ command }) => verifiesInLowerCase(command)),
    );
  return [...quoted, ...bare];
}

function verifiesInLowerCase(code: string): boolean {
  return shapeOfCode(code.toLowerCase()) === "verifier";
}
