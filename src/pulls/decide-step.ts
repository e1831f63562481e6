import { shortCommit } from "../core/names.ts";
import { count, listSome } from "../core/text.ts";
import { isUnfinished, type RunRecord } from "../engine/state/run-record.ts";
import { answerCommand } from "../gates/gate.ts";
import type { MergeMethod } from "../trackers/github/pull-requests.ts";
import { type CiVerdict, judgeCi } from "./judge-ci.ts";
import type { Pull, Standing } from "./pull.ts";
import type { PullSettings } from "./pull-settings.ts";

export const MOST_REBUILDS = 5;

export type Step =
  | { do: "run" | "describe" | "revise" | "rebuild" }
  | { do: "push"; commit: string; base: string }
  | { do: "merge"; method: MergeMethod };

/** Either something for Pawl to do, or how things stand. */
export type Decision = Step | ({ do: "rest" } & Standing);

interface Situation {
  pull: Pull;
  run: RunRecord | undefined;
  settings: PullSettings;
  now: number;
}

const rest = (state: Standing["state"], summary: string, next?: string): Decision => ({
  do: "rest",
  state,
  summary,
  next,
});

/** Follows from the state and not from the last event, so whoever comes after a crash takes the same step. */
export function decideStep(situation: Situation): Decision {
  const { pull, run, now } = situation;
  const { obstacle, sighting } = pull;
  const hasRun = run !== undefined && run.attempt > pull.afterAttempt;
  const work =
    hasRun && !isUnfinished(run)
      ? decideOnBranch(pull, run)
      : decideOnUnfinished(pull, hasRun ? run : undefined);
  // Work that the user has asked for since gets a new pull request, and an agent that is under way is seen to its end.
  const goesOn = pull.isReworking ? hasRun && run.ending === undefined : work !== undefined;
  if (!goesOn && sighting?.state === "merged") return describeMerged(pull);
  if (!goesOn && sighting?.state === "closed")
    return rest("closed", `${nameOf(pull)} was closed without being merged.`);
  if (obstacle !== undefined && (obstacle.retryAt ?? Number.POSITIVE_INFINITY) > now)
    return rest(obstacle.retryAt === undefined ? "stuck" : "checking", obstacle.message, obstacle.fix);
  return work ?? decideOnCi(situation);
}

function decideOnUnfinished(pull: Pull, run: RunRecord | undefined): Decision {
  const gates = Object.values(run?.gates ?? {});
  const [first] = gates;
  if (
    run?.ending?.outcome === "waiting" &&
    first !== undefined &&
    gates.every(({ answer }) => answer === undefined)
  ) {
    const next = pull.isReworking ? `${answerCommand(first.gate)}. ${watchAgain(pull)}` : run.ending.next;
    return rest("waiting", `The work waits for you: ${first.gate.question}`, next);
  }
  return pull.isReworking ? { do: "run" } : rest("building", "Its run has not finished.");
}

function decideOnBranch(pull: Pull, { ending, head, finalTip }: RunRecord): Decision | undefined {
  const isVerified = ending?.outcome === "held" && head?.red.length === 0 && head.tip === finalTip;
  if (isVerified && head.tip !== pull.head?.commit && head.tip !== pull.emptied)
    return { do: "push", commit: head.tip, base: head.landed };
  if (pull.head !== undefined && pull.described !== pull.head.commit) return { do: "describe" };

  // After a revision that failed, the head is still good if someone gets its CI to pass.
  const isHeadGood = head !== undefined && head.tip === pull.head?.commit && pull.revised.includes(head.tip);
  if (!isVerified && !isHeadGood && ending?.outcome !== "success")
    return rest("stuck", `Nothing new was pushed, as the run did not pass: ${ending?.summary}`, ending?.next);
  return pull.head === undefined
    ? rest("empty", `Nothing was pushed: ${pull.base} has all of this work.`)
    : undefined;
}

function decideOnCi({ pull, run, settings, now }: Situation): Decision {
  const { head, sighting, branch } = pull;
  if (sighting !== undefined && !pull.offered.includes(sighting.head)) {
    const next = `Merge it yourself, or bring those commits onto the run's branch and run the same command again.`;
    return rest(
      "stuck",
      `Someone else has pushed to ${branch}, so Pawl leaves ${nameOf(pull, "pull")} alone.`,
      next,
    );
  }
  // For a moment after a push, GitHub still shows the head before it.
  const seen = sighting?.head === head?.commit ? sighting : undefined;
  const pushedAt = head?.at ?? now;
  if (seen === undefined && Math.abs(now - pushedAt) < settings.ciTimeout) return describeChecking(pull);
  if (seen === undefined)
    return rest("stuck", `GitHub has not shown ${nameOf(pull, "pull")} in time.`, watchAgain(pull));
  if (run?.head?.tip !== head?.commit)
    return rest("stuck", `${nameOf(pull)} is open, though ${pull.base} has its work.`, "Close it.");
  if (seen.hasConflict) return { do: "rebuild" };

  const verdict = judgeCi({ checks: seen.checks, pushedAt, changedAt: seen.at }, settings, now);
  return verdict.is === "failed"
    ? decideOnFailure(pull, settings, verdict)
    : decideOnOthers(pull, settings, verdict);
}

function decideOnFailure(pull: Pull, settings: PullSettings, { names }: CiVerdict): Decision {
  const failure = `CI fails on ${nameOf(pull, "pull")} (${listSome(names)})`;
  const next = `Read \`pawl audit ${pull.run}\`, then mend it or run CI again.`;
  if (pull.revised.includes(pull.head?.commit ?? ""))
    return rest("stuck", `${failure}, and a revision did not mend it.`, next);
  if (pull.revised.length < settings.revisions) return { do: "revise" };
  return rest(
    "stuck",
    `${failure} after ${count(pull.revised.length, "revision")}, which is the limit.`,
    next,
  );
}

function decideOnOthers(pull: Pull, { merge, ci }: PullSettings, { is, names }: CiVerdict): Decision {
  const name = nameOf(pull, "pull");
  if (is === "pending") return describeChecking(pull);
  if (is === "overdue")
    return rest("stuck", `CI has not finished in time on ${name} (${listSome(names)}).`, watchAgain(pull));
  if (is === "unrun")
    return rest("stuck", `CI could not run on ${name} (${listSome(names)}).`, "Run those checks again.");

  const isProved = is === "passed" || (!ci && pull.head?.isUnverified === false);
  if (isProved && merge !== "never") return { do: "merge", method: merge };
  const proof = is === "passed" ? `CI passed (${listSome(names)})` : "no CI has reported on it";
  return rest("ready", `${nameOf(pull)} is open, and ${proof}.`, `Review and merge ${pull.url}`);
}

function describeChecking(pull: Pull): Decision {
  return rest(
    "checking",
    `${nameOf(pull)} is open at ${shortCommit(pull.head?.commit ?? "")}, and waits for CI.`,
    watchAgain(pull),
  );
}

function describeMerged(pull: Pull): Decision {
  const merged = `${nameOf(pull)} was merged into ${pull.base}`;
  if (pull.sighting?.head !== pull.head?.commit)
    return rest("merged", `${merged}, at a commit that is not the one Pawl last verified.`);
  return rest(
    "merged",
    pull.isRaced ? `${merged}, which moved at that moment, so the merged tree is unchecked.` : `${merged}.`,
  );
}

function watchAgain({ run }: Pull): string {
  return `Run \`pawl pr watch ${run}\`, or leave it to \`pawl serve\`.`;
}

function nameOf({ number }: Pull, word: "Pull" | "pull" = "Pull"): string {
  return `${word} request #${number}`;
}
