import { count } from "../../core/text.ts";
import type { QueueTask, Strategy } from "../queue-task.ts";

export interface RevisionLimits {
  rounds?: number;
  sameFailure?: number;
}

const MOST_ROUNDS = 3;
const SAME_FAILURE = 2;

const PARTS = ["diagnosis", "tactic", "evidence", "verification"] as const;

export function describeStrategy(strategy: Strategy): string {
  return PARTS.flatMap((part) => (strategy[part] ? `${part}: ${strategy[part]}` : [])).join("\n");
}

/** Why another round would be a waste. `chain` runs from the first task to the one that is to be revised. */
export function findRefusals(chain: QueueTask[], strategy: Strategy, limits: RevisionLimits = {}): string[] {
  const { rounds = MOST_ROUNDS, sameFailure = SAME_FAILURE } = limits;
  const refusals: string[] = [];
  if (!isNew(strategy, chain)) refusals.push("It has no new diagnosis, tactic, evidence or check.");
  if (chain.length > rounds) refusals.push(`The limit of ${count(rounds, "round")} is reached.`);
  if (endsAlike(chain, "signature", sameFailure))
    refusals.push(`The last ${sameFailure} tasks failed in the same way.`);
  if (endsAlike(chain, "diff", 2)) refusals.push("The last revision left the diff unchanged.");
  return refusals;
}

/** Moving old words to another part, or changing their case or spacing, is no change. */
function isNew(strategy: Strategy, chain: QueueTask[]): boolean {
  const tried = new Set(chain.flatMap(({ revision }) => wordsOf(revision?.strategy ?? {})));
  return wordsOf(strategy).some((words) => !tried.has(words));
}

function wordsOf(strategy: Strategy): string[] {
  const texts = PARTS.map((part) => strategy[part] ?? "");
  return texts.map((text) => text.toLowerCase().replace(/[\s\p{P}]/gu, "")).filter(Boolean);
}

function endsAlike(chain: QueueTask[], fact: "signature" | "diff", times: number): boolean {
  const last = chain.slice(-times).map(({ judgement }) => judgement?.[fact]);
  return last.length === times && last.every((each) => each !== undefined && each === last[0]);
}
