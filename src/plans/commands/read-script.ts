import { posix } from "node:path";
import { readExpectation } from "./expectation.ts";
import type { Mention } from "./mention.ts";
import { withoutQuoted } from "./split-shell.ts";

interface ScriptLine {
  text: string;
  number: number;
}

/** Lines that later ones depend on, so that the block only works as a whole. */
const HOLDS_STATE =
  /^(?:(?:for|while|until|if|case|function|set|export|source|trap|\.)\s|\w+=\S*$|\w+=\$\(|\w+\(\))|<<|&$/;
const MAX_COMMAND_LINES = 200;

/** The commands of a fenced block: one for each line, or a single script when its lines share state. */
export function readScript(block: ScriptLine[], role: Mention["role"]): Mention[] {
  const prompted = block.filter(({ text }) => /^\s*\$ /.test(text));
  const lines =
    prompted.length === 0 ? block : prompted.map((line) => ({ ...line, text: line.text.replace("$ ", "") }));
  const commands = joinContinuations(lines);
  const [first] = commands;
  if (first === undefined) return [];
  if (commands.length > 1 && commands.some(({ text }) => HOLDS_STATE.test(withoutQuoted(text)))) {
    const margin = lines[0]?.text.search(/\S|$/) ?? 0;
    const script = lines.map(({ text }) => text.slice(Math.min(margin, text.search(/\S|$/)))).join("\n");
    return [{ command: `set -e\n${script.trim()}`, line: first.number, role }];
  }
  return listCommands(commands, role);
}

function listCommands(commands: ScriptLine[], role: Mention["role"]): Mention[] {
  const mentions: Mention[] = [];
  let folder: string | undefined;
  for (const { text, number } of commands) {
    const [, code = text, comment = ""] = /^((?:'[^']*'|"[^"]*"|[^'"#]|(?<!\s)#)*)#(.*)$/s.exec(text) ?? [];
    const command = code.trim();
    const [, target, rest] = /^cd\s+["']?([^"';&|]*[^"';&|\s])["']?\s*(?:$|(&&))/.exec(command) ?? [];
    const previous = mentions.at(-1);
    if (command === "") {
      if (previous !== undefined && /^\s*(?:expect|should|must|→)/i.test(comment))
        previous.expects ??= readExpectation(comment);
    } else if (target === undefined || rest !== undefined) {
      // Lines that each start with their own `cd` are written from the root.
      mentions.push({ command, line: number, role, expects: readExpectation(comment), folder });
    } else {
      folder = /^[/~$]/.test(target) ? target : posix.join(folder ?? ".", target);
    }
  }
  return mentions;
}

function joinContinuations(lines: ScriptLine[]): ScriptLine[] {
  const commands: ScriptLine[] = [];
  let open: ScriptLine | undefined;
  for (const { text, number } of lines) {
    if (open === undefined && text.trim() === "") continue;
    if (open === undefined) {
      open = { text: text.trim(), number };
      commands.push(open);
    } else {
      open.text = open.text.endsWith("\\")
        ? `${open.text.slice(0, -1).trimEnd()} ${text.trim()}`
        : `${open.text}\n${text}`;
    }
    const code = withoutQuoted(open.text).replace(/(?:^|\s)#.*/g, "");
    const unfinished = /(?:\\|&&|\|)$/.test(code) || /['"]/.test(code.replaceAll("''", ""));
    if (!unfinished || number - open.number > MAX_COMMAND_LINES) open = undefined;
  }
  return commands;
}
