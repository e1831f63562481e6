import { splitCommands } from "../../core/shell.ts";
import { IS_TEST_PROGRAM } from "../../plans/commands/programs.ts";

const TEST_SCRIPT =
  /^((npm|pnpm|yarn|bun|make|just|sh|bash) (run |--always-make )?)?(\S*\/)?(smoke|tests?|check|lint|verify|e2e)([:._-]\S*)?$/;

/** Only such a command is safe to run again, or on work that has not landed. Any other may be a deploy. */
export function isOnlyTests(command: string): boolean {
  return splitCommands(command)
    .map(({ words }) => words.join(" "))
    .every((text) => TEST_SCRIPT.test(text) || IS_TEST_PROGRAM.test(text.replace(/^(npx|python3? -m) /, "")));
}
