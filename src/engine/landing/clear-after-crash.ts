import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { finishMove } from "../../git/finish-move.ts";
import { branchRef } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { settleProgramsOf } from "../../process/coprocess.ts";
import { isAlive } from "../../process/process-table.ts";
import { workRefsOf } from "../run-names.ts";
import type { RunRecord } from "../state/run-record.ts";

/** Clears what a runner that died may have left in git. Only the run's owner may call this. */
export async function clearAfterCrash(repository: Repository, run: RunRecord | undefined): Promise<void> {
  if (run === undefined) return;
  if (run.ending === undefined && !isAlive(run.owner)) await settleProgramsOf(run.owner);

  // No one else writes these refs, so a lock on one is stale.
  const refs = join(repository.commonDir, workRefsOf(run.id));
  const names = existsSync(refs) ? readdirSync(refs, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.filter((each) => each.endsWith(".lock"))) rmSync(join(refs, name));
  rmSync(join(repository.commonDir, `${branchRef(run.branch)}.lock`), { force: true });

  if (run.moveIntent === undefined) return;
  const { from, to, at } = run.moveIntent;
  await finishMove(repository, { branch: run.target, from, to }, at);
}
