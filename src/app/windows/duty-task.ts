import type { Contract, TaskSpec } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { shellQuote } from "../../core/shell.ts";
import { oneLine } from "../../core/text.ts";
import { baselineOf } from "../../windows/duties/find-work.ts";
import { type Challenge, describeChallenge, numberLines } from "../../windows/duties/recital.ts";
import type { Assessment } from "../../windows/ledger/evaluate.ts";
import type { Window } from "../../windows/ledger/window.ts";

/** The task that has the agent do a write, commit or command duty. Its check makes the engine's ladder hold it to that. */
export function drawUpWork(window: Window, instance: Assessment): TaskSpec {
  const { binding } = instance.duty;
  if (binding.kind === "command") {
    const goal = `\`${binding.command}\` fails. Make it pass, without weakening it.`;
    return drawUp(window, instance, { goal, checks: [{ command: binding.command }] });
  }
  if (binding.kind !== "file")
    return drawUp(window, instance, {
      goal: "Make the change that it calls for. Pawl commits what you leave.",
    });
  const command = `git diff --quiet ${baselineOf(window, instance)} -- ${shellQuote(binding.path)}; test $? = 1`;
  const goal = `Bring \`${binding.path}\` up to date. \`git log\` shows what has landed. The file must change.`;
  return drawUp(window, instance, { goal, files: [binding.path], checks: [{ command }] });
}

export function drawUpRecital(window: Window, instance: Assessment, challenge: Challenge): TaskSpec {
  const mistakes = instance.proofs.map(({ summary }, index) => `Answer ${index + 1} was wrong. ${summary}`);
  const goal = [
    "Read the whole file below, and answer in your report. Change nothing in the repository.",
    describeChallenge(challenge),
    ...mistakes,
    `The file, with its lines numbered:\n\n${numberLines(challenge)}`,
  ].join("\n\n");
  return drawUp(window, instance, { goal, product: "report" });
}

function drawUp(
  window: Window,
  { id, duty }: Assessment,
  terms: Partial<Contract> & { goal: string },
): TaskSpec {
  const contract: Contract = {
    title: oneLine(duty.statement, 72),
    files: [],
    deletes: [],
    checks: [],
    criteria: [],
    leavesRed: false,
    manual: false,
    ...terms,
    goal: `This duty of the charter is due: ${duty.statement}\n\n${terms.goal}`,
  };
  // With the instance, since each interval asks for the same work again.
  return { id: duty.id, contract, digest: digestOf([window.id, id, contract]), needs: [] };
}
