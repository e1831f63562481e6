import type { Command, Option } from "commander";

export interface ListedCommand {
  command: Command;
  /** Such as `pawl queue run`. */
  path: string;
  subcommands: Command[];
  /** Its own, without the global ones. */
  options: Option[];
}

/** Every command that help shows, each before its subcommands. */
export function listCommands(command: Command, path = command.name()): ListedCommand[] {
  const shown = command.createHelp().visibleCommands(command);
  const subcommands = command.commands.filter((each) => shown.includes(each));
  const options = command.options.filter(({ hidden }) => !hidden);
  const below = subcommands.flatMap((each) => listCommands(each, `${path} ${each.name()}`));
  return [{ command, path, subcommands, options }, ...below];
}
