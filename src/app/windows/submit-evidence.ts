import { InputError } from "../../core/errors.ts";
import { attendInstance } from "../../windows/duties/attend-duties.ts";
import { type Origin, prove } from "../../windows/duties/prove.ts";
import { describeChallenge, drawChallenge, judgeRecital } from "../../windows/duties/recital.ts";
import type { Assessment, Evaluation } from "../../windows/ledger/evaluate.ts";
import { isStanding } from "../../windows/ledger/instances.ts";
import { isReady, treeFor } from "../../windows/ledger/plan-work.ts";
import { noteLandings } from "../../windows/observe/note-landings.ts";
import { observeWindow } from "../../windows/observe/observe-window.ts";
import { betweenTicks } from "../../windows/site.ts";
import { refuseUnlessLive } from "../../windows/steer-window.ts";
import { performErrand, type Worker } from "./perform-errand.ts";

interface Submission {
  instance: string;
  answer?: string;
  nonce?: string;
}

/** Has the verifier look at one instance now. The caller says where to look, and never what is there. Returns its id. */
export async function submitEvidence(
  worker: Omit<Worker, "origin">,
  submission: Submission,
): Promise<string> {
  const { site } = worker;
  const origin: Origin = { producer: "caller", nonce: submission.nonce };
  const { instance, tip } = await betweenTicks(site, async (window) => {
    refuseUnlessLive(window);
    await noteLandings(site);
    const evaluation = await observeWindow(site);
    const found = findInstance(evaluation, submission.instance);
    vetSubmission(evaluation, found, submission);
    const { binding } = found.duty;
    if (binding.kind === "recital") {
      const challenge = drawChallenge(site.repository.root, window, found.id, binding.path);
      if (submission.answer === undefined)
        throw new InputError({ message: "A recital needs an answer.", fix: describeChallenge(challenge) });
      prove(site, window, found.id, judgeRecital(site, challenge, submission.answer), origin);
    } else await attendInstance(site, evaluation, found, origin);
    return { instance: found, tip: treeFor(evaluation.window, found) };
  });
  if (instance.duty.binding.kind === "command")
    await performErrand({ ...worker, origin }, { instance, tip, isInterim: false });
  return instance.id;
}

/** By its own id or, for its oldest instance that is due and unproved, by its duty's. */
function findInstance({ instances, facts }: Evaluation, name: string): Assessment {
  const ofDuty = instances.filter(({ dutyId, eligibleAt }) => dutyId === name && eligibleAt <= facts.now);
  const instance =
    instances.find(({ id }) => id === name) ??
    ofDuty.find(({ proofs }) => !proofs.some(({ passed }) => passed));
  if (instance !== undefined) return instance;
  const problem = {
    message: `The window has no open duty instance "${name}".`,
    fix: "Run `pawl window status --all` for their ids.",
  };
  throw new InputError(problem, "not-found");
}

function vetSubmission(evaluation: Evaluation, instance: Assessment, { answer, nonce }: Submission): void {
  const { window, facts } = evaluation;
  const { id, duty, status, eligibleAt, phase } = instance;
  const refuse = (message: string, fix: string): InputError => new InputError({ message, fix }, "refused");
  if (answer !== undefined && duty.binding.kind !== "recital")
    throw new InputError({
      message: `${id} is no recital, so words prove nothing of it.`,
      fix: "Leave the answer out.",
    });
  if (Object.values(window.records).some(({ proofs }) => proofs.some((proof) => proof.nonce === nonce)))
    throw refuse("That nonce has been used.", "Use another, or leave it out.");
  if (facts.stale.length > 0)
    throw refuse(
      `${facts.stale[0]} has changed since it was compiled.`,
      "Restore it, or run `pawl window compile`.",
    );
  if (isStanding(duty) && status === "failed")
    throw refuse(`${id} was breached, which nothing undoes.`, "Close the window.");

  const isOrdered = isStanding(duty) || phase === "close" || phase === "post-live";
  const hasBegun = phase === "pre-start" || (window.startedAt !== undefined && facts.now >= eligibleAt);
  if (isOrdered ? !isReady(instance, evaluation) : !hasBegun)
    throw refuse(`It is too early for ${id}.`, "Wait until it is due.");
}
