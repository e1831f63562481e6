import type { Command } from "commander";

/** For a flag that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withSelectionFlags(command: Command): Command {
  return command
    .optionsGroup("Tasks:")
    .option("--only <ids>", "only these tasks: ids, lists such as 1,3 and ranges such as 2-5", collect)
    .option("--from <id>", "this task and those after it")
    .option("--optional", "optional tasks too");
}

export function withCheckFlags(command: Command): Command {
  return command
    .optionsGroup("Checks and landing:")
    .option(
      "--check <command>",
      "must pass on every tree that lands; repeatable (default: the detected tests)",
      collect,
    )
    .option("--no-checks", "run no check at all, and report the work as unverified")
    .option("--setup <command>", "prepares a fresh workspace (default: detected from the lockfiles)")
    .option("--onto <branch>", "the branch to land on (default: the current one)")
    .option("--land <how>", "pr: push, and open a pull request; local: move the branch here");
}

export const NO_WAIT = ["--no-wait", "with --land pr, do not wait for CI"] as const;

export function withAgentFlags(command: Command): Command {
  return command
    .optionsGroup("Agents:")
    .option(
      "--agent <name>",
      "claude, codex, cursor, gemini, opencode, copilot or acp (default: the one installed)",
    )
    .option("--agent-command <command>", "your own agent, run under sh -c with the prompt on stdin")
    .option("--agent-format <format>", "the stream that it prints: text, or an agent's name (default: text)")
    .option("--agent-arg <argument>", "an extra argument for the agent; repeatable", collect)
    .option("--model <name>", "the model that the agent uses")
    .option("--unconfined", "let the agent run anything, with no sandbox")
    .option("--idle-timeout <duration>", "stop an agent that shows no progress for this long (default: 15m)")
    .option("--timeout <duration>", "stop an attempt after this long (default: 60m)")
    .option("--grace <duration>", "how long a finished agent may linger (default: 30s)");
}

export function withNotifyFlags(command: Command): Command {
  return command
    .optionsGroup("Notices:")
    .option("--notify <sink>", "tell a sink of the config, as SINK or SINK:TARGET; repeatable", collect)
    .option("--notify-command <command>", "run this under sh -c for each notice, with its JSON on stdin");
}

export function withLinkFlags(command: Command): Command {
  return command
    .optionsGroup("Many machines:")
    .option("--temporal <address>", "the Temporal server between coordinator and workers, as HOST:PORT")
    .option("--git-remote <name>", "the remote that code travels through (default: origin)")
    .option(
      "--task-queue <name>",
      "the same on both sides (default: from the remote's name for the repository)",
    );
}

const EXAMPLES = new WeakMap<Command, string>();

export function example(command: Command, text: string): Command {
  EXAMPLES.set(command, text);
  return command;
}

/** A command that only holds others borrows the example of its first. */
export function exampleOf(command: Command): string | undefined {
  const [first] = command.commands;
  return EXAMPLES.get(command) ?? (first && exampleOf(first));
}
