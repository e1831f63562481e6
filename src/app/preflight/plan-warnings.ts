import type { TaskSpec } from "../../core/contract.ts";
import { listSome } from "../../core/text.ts";
import { findCheckout, findOverlap } from "../../git/checkouts.ts";
import type { Repository } from "../../git/repository.ts";

export function warnOfUnchecked(tasks: TaskSpec[]): string[] {
  return warn(
    tasks.map(({ id }) => id),
    (ids) => `no check covers task ${ids}; that work will be unverified.`,
  );
}

/** Of the files that the plan names: those with the user's own edits, and those that git would not take. */
export async function warnOfFiles(
  repository: Repository,
  target: string,
  tasks: TaskSpec[],
): Promise<string[]> {
  const named = new Set(tasks.flatMap(({ contract }) => contract.files));
  const files = [...named].filter((file) => !/^(\/|\.\.)/.test(file));
  if (files.length === 0) return [];

  const checkout = await findCheckout(repository, target);
  const edited = checkout === undefined ? [] : await findOverlap(checkout.folder, files);
  const { stdout } = await repository.git.attempt(["check-ignore", "--stdin"], { input: files.join("\n") });
  return [
    ...warn(
      edited,
      (paths) =>
        `you have uncommitted changes to ${paths}, which the plan names. Landing will wait for them.`,
    ),
    ...warn(
      stdout.split("\n").slice(0, -1),
      (paths) => `git ignores ${paths}, which the plan names. Ignored files do not land.`,
    ),
  ];
}

function warn(items: string[], phrase: (list: string) => string): string[] {
  return items.length === 0 ? [] : [phrase(listSome(items))];
}
