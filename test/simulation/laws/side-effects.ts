import { passes, SUITE } from "../world/checks.ts";
import { uphold } from "./uphold.ts";

export function checkAgentStart({ journal, unsaved }, { id, attempt }) {
  const recorded = journal.tasks.get(id);
  const isRecorded = recorded?.isAttemptOpen && recorded.attempt.id === attempt.id;
  uphold(isRecorded, "An attempt is in the journal before its agent starts", id);
  uphold(!unsaved.has(attempt.slot), "Work is saved before its workspace is used again", id);
}

export function checkTargetMove({ journal, git, target, policy, regressions, withdrawn }, to: string) {
  uphold(journal.run.moveIntent?.to === to, "A move is in the journal before the target moves");
  const isChecked = journal.hasPassed(SUITE, git.read(to).tree) && passes(SUITE, git.files(to));
  uphold(isChecked, "The target moves only to a tree on which the checks passed", to);
  uphold(git.isAncestor(target, to), "The target loses no commit");
  uphold(!policy.holds, "A run that is to hold leaves the target alone");

  const digests = git.history(to).flatMap((commit) => git.read(commit).digest ?? []);
  for (const digest of digests) {
    uphold(!withdrawn.has(digest), "Nothing lands for an amended or superseded contract", digest);
    const landings = digests.filter((each) => each === digest).length;
    uphold(landings <= 1 + (regressions.get(digest) ?? 0), "A task lands once, bar repairs", digest);
  }
}
