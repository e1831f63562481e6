import type { Command, Option } from "commander";
import { exampleOf } from "../../src/cli/commands/shared-flags.ts";
import { type ListedCommand, listCommands } from "../../src/cli/list-commands.ts";
import { groupBy } from "../../src/core/group-by.ts";
import { code, linkTo, page } from "./markdown.ts";

/** Flags that several commands take, which the page lists once. */
interface FlagSet {
  heading: string;
  users: ListedCommand[];
  options: Option[];
}

export function describeCli(program: Command): string {
  const [root, ...commands] = listCommands(program);
  const shared = findSharedFlags(commands);
  const families = findFamilyFlags(commands);
  const groups = [...groupBy(root?.subcommands ?? [], (command) => command.helpGroup())];
  const describeFamily = (top: Command): string[] =>
    listCommands(top, `pawl ${top.name()}`).flatMap((each) => describeCommand(each, shared, families));

  return page("Command reference", "src/cli", [
    "`pawl COMMAND --help` prints the same. [Scripting](../scripting.md) has the exit codes and the JSON.",
    groups.map(([heading, tops]) => `- **${heading}** ${tops.map(linkToCommand).join(", ")}`).join("\n"),
    "Every command takes:",
    listFlags(root?.options ?? []),
    ...groups.flatMap(([heading, tops]) => [
      `## ${heading.replace(/:$/, "")}`,
      ...tops.flatMap(describeFamily),
    ]),
    "## Shared flags",
    ...shared.flatMap(({ heading, options }) => [`### ${heading}`, listFlags(options)]),
  ]);
}

function describeCommand(listed: ListedCommand, shared: FlagSet[], families: FlagSet[]): string[] {
  const { command, path, subcommands, options } = listed;
  const heading = `${command.parent?.parent ? "####" : "###"} ${path}`;
  const summary = `${command.description().replace(/^./, (letter) => letter.toUpperCase())}.`;
  if (subcommands.length > 0) {
    const family = families.find(({ heading }) => heading === path);
    return family
      ? [heading, `${summary} Each of its commands takes:`, listFlags(family.options)]
      : [heading, summary];
  }

  const isUser = ({ users }: FlagSet): boolean => users.some((user) => user.command === command);
  const elsewhere = [...shared, ...families].filter(isUser).flatMap((set) => set.options);
  const links = shared.filter(isUser).map((set) => linkTo(set.heading));
  const usage = command.registeredArguments.length > 0 && command.usage().replace("[options] ", "");
  return [
    heading,
    usage ? `${summary} It takes ${code(usage)}.` : summary,
    `\`\`\`sh\n${exampleOf(command)}\n\`\`\``,
    listFlags(options.filter((option) => !includesFlag(elsewhere, option))),
    links.length > 0 ? `Shared flags: ${links.join(", ")}.` : "",
  ];
}

/** Under each heading of `--help`, the flags that every command with that heading has. */
function findSharedFlags(commands: ListedCommand[]): FlagSet[] {
  const headings = new Set(
    commands.flatMap(({ options }) => options.flatMap((each) => each.helpGroupHeading ?? [])),
  );
  return [...headings].flatMap((heading) => {
    const users = commands.filter(({ options }) => options.some((each) => each.helpGroupHeading === heading));
    const options = findCommonFlags(users).filter((each) => each.helpGroupHeading === heading);
    return options.length > 1 ? { heading: heading.replace(/:$/, ""), users, options } : [];
  });
}

/** The flags that all the commands below one command have, as those of `pawl queue` have `--queue`. */
function findFamilyFlags(commands: ListedCommand[]): FlagSet[] {
  return commands.flatMap(({ path, subcommands }) => {
    const users = commands.filter(({ command }) => subcommands.includes(command));
    const options = findCommonFlags(users);
    return options.length > 0 ? { heading: path, users, options } : [];
  });
}

function findCommonFlags([first, ...others]: ListedCommand[]): Option[] {
  if (first === undefined || others.length === 0) return [];
  return first.options.filter((option) => others.every(({ options }) => includesFlag(options, option)));
}

function includesFlag(options: Option[], option: Option): boolean {
  return options.some((each) => describeFlag(each) === describeFlag(option));
}

function listFlags(options: Option[]): string {
  return options.map(describeFlag).join("\n");
}

function describeFlag({ flags, mandatory, description }: Option): string {
  return `- ${code(flags)}${mandatory ? " (required)" : ""}: ${description}`;
}

function linkToCommand(command: Command): string {
  return linkTo(`pawl ${command.name()}`, command.name());
}
