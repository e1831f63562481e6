import type { Failure } from "../../core/failure.ts";
import { lastLine, oneLine } from "../../core/text.ts";
import { createCommit } from "../../git/commits.ts";
import { setRef, treeOf } from "../../git/refs.ts";
import { Worktree } from "../../git/worktree.ts";
import type { AttemptOrder } from "../executor.ts";
import type { AttemptEnd } from "../state/events.ts";
import type { Work } from "../state/task-record.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { findQuestion } from "./agent-ending.ts";
import type { AgentReport } from "./agent-report.ts";
import { findHooksFolder, type MessageParts, passMessageHook, plainMessage, runHook } from "./hooks.ts";
import { realignWithBase } from "./realign.ts";
import { retryIfSupervisorLost, type Site } from "./site.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";
import { refuseSubmoduleEdits } from "./submodule-edits.ts";

interface Aftermath {
  order: AttemptOrder;
  end: AttemptEnd;
  report: Partial<AgentReport>;
  /** The agent's last message. */
  reply: string;
}

type Saved = { end: AttemptEnd; work?: Work };

/** However the attempt ended, its files go to a ref before the workspace can be used again. */
export async function saveWork(
  site: Site,
  workspace: Workspace,
  aftermath: Aftermath,
  signal: AbortSignal,
): Promise<Saved> {
  const { order, end, report } = aftermath;
  const parts: MessageParts = { title: order.title, subject: report.commitSubject, trailers: order.trailers };
  const worktree = workspace.tenant === order.folder ? workspace.worktree : undefined;
  if (worktree === undefined) return salvage(site, workspace, aftermath, plainMessage(parts));

  let snapshot = await takeSnapshot(site, workspace, worktree, order.attempt.base);
  let work = await keep(site, order, snapshot.tree, plainMessage(parts));
  if (await realignWithBase(site.repository, worktree, work)) {
    snapshot = await takeSnapshot(site, workspace, worktree, work.base);
    work = await keep(site, order, snapshot.tree, work.message);
  }
  if (end.how !== "finished") return { end, work };

  const failure =
    snapshot.failure ??
    (await refuseSubmoduleEdits(workspace, worktree)) ??
    (await findNeedForInput(site, aftermath, snapshot));
  if (failure !== undefined) return { end: { how: "failed", failure }, work };
  if (!snapshot.hasChanges) return { end, work };
  try {
    return await retryIfSupervisorLost(() =>
      passHooks(site, workspace, worktree, { order, parts, work }, signal),
    );
  } catch (error) {
    if (error === signal.reason) return { end: { how: "stopped" }, work };
    throw error;
  }
}

async function keep(
  { repository }: Site,
  { attempt, ref }: AttemptOrder,
  tree: string,
  message: string,
): Promise<Work> {
  // Without the trailers: a snapshot that a person merges by hand is not a task that Pawl has checked.
  const commit = await createCommit(repository, {
    tree,
    parent: attempt.base,
    message: message.split("\n")[0] ?? "",
  });
  await setRef(repository, ref, commit);
  return { base: attempt.base, commit, tree, ref, message };
}

/** Of a workspace that was deleted, wholly or in part, what is left is kept but is not the task's work. */
async function salvage(
  site: Site,
  workspace: Workspace,
  { order, end }: Aftermath,
  message: string,
): Promise<Saved> {
  const remains = new Worktree(workspace.folder, workspace.record.gitDir ?? "");
  if (workspace.tenant === order.folder && remains.isRegistered()) {
    const { tree } = await takeSnapshot(site, workspace, remains, order.attempt.base);
    await keep(site, order, tree, message);
  }
  const failure: Failure = { kind: "agent-crash", message: "The workspace was deleted during the attempt." };
  return { end: end.how === "stopped" ? end : { how: "failed", failure } };
}

/** A question in prose counts only when the agent did nothing else. */
async function findNeedForInput(
  site: Site,
  { order, report, reply }: Aftermath,
  snapshot: Snapshot,
): Promise<Failure | undefined> {
  const question = report.question ?? findQuestion(reply);
  if (question === undefined) return undefined;
  const before = await treeOf(site.repository, order.startsFrom ?? order.attempt.base);
  if (report.question === undefined && snapshot.tree !== before) return undefined;
  const gist =
    report.question === undefined
      ? lastLine(question.slice(0, question.search(/[?？][^?？]*$/) + 1))
      : oneLine(question);
  return {
    kind: report.secret ? "needs-secret" : "needs-input",
    message: `Task ${order.task} asks: ${gist}`,
    detail: question,
  };
}

async function passHooks(
  site: Site,
  workspace: Workspace,
  worktree: Worktree,
  { order, parts, work }: { order: AttemptOrder; parts: MessageParts; work: Work },
  signal: AbortSignal,
): Promise<Saved> {
  let hooked = work;
  if (findHooksFolder(site, workspace, "pre-commit") !== undefined) {
    // The hook sees the whole task as staged, and what a formatter changes is part of the work.
    const failure = await runHook(site, workspace, "pre-commit", [], signal);
    const { tree } = await takeSnapshot(site, workspace, worktree, work.base);
    if (tree !== work.tree) hooked = await keep(site, order, tree, work.message);
    if (failure !== undefined) return { end: { how: "failed", failure }, work: hooked };
  }
  const message = await passMessageHook(site, workspace, parts, signal);
  if (typeof message !== "string") return { end: { how: "failed", failure: message }, work: hooked };
  return { end: { how: "finished" }, work: { ...hooked, message } };
}
