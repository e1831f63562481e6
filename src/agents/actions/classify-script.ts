import {
  ACTION_CLASSES,
  type ActionPatterns,
  listPatterns,
  type SensitiveAction,
} from "../../core/action-classes.ts";
import { listCommands } from "./list-commands.ts";

/** For each class, the first command of a shell script that belongs to it. */
export function classifyScript(script: string, patterns: ActionPatterns): SensitiveAction[] {
  const commands = listPatterns(patterns).length === 0 ? [] : listCommands(script);
  return ACTION_CLASSES.flatMap((name) => {
    const command = commands.find((each) =>
      patterns[name]?.some((pattern) => matches(each, fromProgramName(pattern))),
    );
    return command === undefined ? [] : { class: name, command };
  });
}

/** Commands are listed without their program's folder, so that `/usr/bin/adb` is `adb`. */
function fromProgramName(pattern: string): string {
  return pattern.replace(/^[^\s*]*\//, "");
}

/** `*` is any text. As in the agents' own rules, a last ` *` also matches no argument at all. */
function matches(command: string, pattern: string): boolean {
  if (pattern.endsWith(" *") && matches(command, pattern.slice(0, -2))) return true;
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return command === first;
  if (!command.startsWith(first)) return false;

  // No regular expression, so that a long command costs the supervisor no backtracking.
  let position = first.length;
  for (const part of middle) {
    const found = command.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return command.slice(position).endsWith(last);
}
