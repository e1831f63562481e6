import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Failure } from "../../core/failure.ts";
import { createMutex } from "../../core/mutex.ts";
import { shellQuote } from "../../core/shell.ts";
import { oneLine } from "../../core/text.ts";
import { succeeded } from "../../process/jobs/job.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { runCommand, type Site } from "./site.ts";

type Hook = "pre-commit" | "commit-msg";

const LONGEST_SUBJECT = 100;
const NOT_FOUND = 127;

// Hooks such as lint-staged use the stash, which all worktrees share.
const oneHookAtATime = createMutex();

/** A relative hooks path starts at the workspace; one that only the user's checkout has is taken from there. */
export function findHooksFolder({ repository }: Site, workspace: Workspace, hook: Hook): string | undefined {
  const folders = [workspace.folder, repository.root].map((top) => resolve(top, repository.hooksPath));
  return folders.find((folder) => existsSync(join(folder, hook)));
}

/** Pawl writes commits without `git commit`, so it runs the hooks itself. */
export async function runHook(
  site: Site,
  workspace: Workspace,
  hook: Hook,
  args: string[],
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const folder = findHooksFolder(site, workspace, hook);
  if (folder === undefined) return undefined;
  const argv = [
    "git",
    "-c",
    `core.hooksPath=${folder}`,
    "hook",
    "run",
    "--ignore-missing",
    hook,
    "--",
    ...args,
  ];
  const command = { command: argv.map(shellQuote).join(" "), isConfinable: false };
  const result = await oneHookAtATime(() => runCommand(site, workspace, command, signal));
  if (succeeded(result)) return undefined;
  if (result.exitCode !== NOT_FOUND)
    return { kind: "hook-failed", message: `The ${hook} hook refused the commit.`, detail: result.tail };
  // No change to the work would mend this, so it is not worth an attempt.
  return {
    kind: "check-unrunnable",
    message: `The ${hook} hook could not run (exit ${NOT_FOUND}).`,
    detail: result.tail,
    fix: "Install the program that it needs, or have --setup do so.",
  };
}

export interface MessageParts {
  title: string;
  /** The agent's own suggestion. */
  subject?: string;
  trailers: string;
}

export function plainMessage({ title, subject = title, trailers }: MessageParts): string {
  return `${oneLine(subject, LONGEST_SUBJECT) || "Do the task"}\n\n${trailers}`;
}

/** The first message that the commit-msg hook accepts, as the hook leaves it. */
export async function passMessageHook(
  site: Site,
  workspace: Workspace,
  parts: MessageParts,
  signal: AbortSignal,
): Promise<string | Failure> {
  if (findHooksFolder(site, workspace, "commit-msg") === undefined) return plainMessage(parts);
  // Most such hooks ask for a conventional commit, which is not worth an attempt.
  const conventional = `chore: ${oneLine(parts.title.toLowerCase().replace(/\.$/, ""), 64)}`;
  const file = join(workspace.scratch, "COMMIT_EDITMSG");

  let refusal = "";
  for (const subject of [parts.subject ?? parts.title, conventional]) {
    writeFileSync(file, `${plainMessage({ ...parts, subject })}\n`);
    const failure = await runHook(site, workspace, "commit-msg", [file], signal);
    const message = readFileSync(file, "utf8").trim();
    const hasTrailers = parts.trailers.split("\n").every((trailer) => message.includes(trailer));
    if (failure === undefined) return hasTrailers ? message : `${message}\n\n${parts.trailers}`;
    if (failure.kind !== "hook-failed") return failure;
    refusal ||= `${failure.detail}`;
  }
  const hint =
    'To choose the subject line, write {"commitSubject": "..."} to the file named by $PAWL_REPORT_FILE.';
  return {
    kind: "hook-failed",
    message: "The commit-msg hook refused the message.",
    detail: `${refusal}\n${hint}`,
  };
}
