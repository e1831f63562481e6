import type { Command } from "commander";
import { collect, withAgentFlags } from "./shared-flags.ts";

export function withQueueFlag(command: Command, help = "the queue"): Command {
  return command.option("--queue <name>", help);
}

export function withTaskId(command: Command): Command {
  return withQueueFlag(command, "refuse a task of any other queue").requiredOption(
    "--task-id <id>",
    "the task, such as q12",
  );
}

function withConfigFlag(command: Command): Command {
  return command.option(
    "--config <file>",
    "the queue's settings in YAML or JSON, over those of .pawl/config.yaml",
  );
}

export function withQueueFlags(command: Command): Command {
  return withConfigFlag(
    withQueueFlag(command, "the queue (default: the config's defaultQueue, else default)"),
  );
}

export function withTaskFlags(command: Command): Command {
  return withConfigFlag(withTaskId(command));
}

export function withRequestFlags(command: Command): Command {
  return command
    .optionsGroup("The task:")
    .requiredOption("--message <text>", "the request, kept as it is written")
    .option("--title <text>", "its name in lists and its commit's subject (default: the request's start)")
    .option("--priority <number>", "higher goes first (default: 0)")
    .option("--check <command>", "a check of its own, beside the queue's; repeatable", collect)
    .option("--file <path>", "a file that it may change, even if that is a test; repeatable", collect)
    .option("--report", "its product is a report, and not a change")
    .optionsGroup("Its conversation:")
    .option("--source-channel <name>", "a sink's name or type, such as slack")
    .option("--source-target <id>", "the chat, channel or topic")
    .option("--source-account <id>", "the account that received the message")
    .option("--source-message-id <id>", "the message; the same one again adds nothing")
    .option("--source-reply-to <id>", "the thread, or the message that it answers");
}

export function withTickFlags(command: Command): Command {
  return withAgentFlags(command)
    .optionsGroup("Notices:")
    .option("--notify [sink...]", "insist on a sink for notices; with names, tell those sinks too")
    .option("--notify-command <command>", "run this under sh -c for each notice, with its JSON on stdin");
}
