import { runBranchOf, workRefsOf } from "../../engine/run-names.ts";
import { branchRef } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { QueueTask } from "../queue-task.ts";

interface TaskRef {
  ref: string;
  commit: string;
}

/** What keeps a task's work in git: its run's branch, and a snapshot of each attempt. */
export async function listTaskRefs({ git }: Repository, { run }: QueueTask): Promise<TaskRef[]> {
  if (run === undefined) return [];
  const format = "--format=%(refname) %(objectname)";
  const listing = await git.text(["for-each-ref", format, branchRef(runBranchOf(run)), workRefsOf(run)]);
  return listing
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const [ref = "", commit = ""] = line.split(" ");
      return { ref, commit };
    });
}
