import { expect, test } from "vitest";
import type { QueueTask } from "../../src/queues/queue-task.ts";
import { findRefusals } from "../../src/queues/revisions/revision-guard.ts";

/** Each round is its failure's signature and its diff, a letter each. */
function chainOf(...rounds: string[]) {
  return rounds.map(([signature, diff], round) => ({
    judgement: { signature, diff },
    revision: round === 0 ? undefined : { strategy: { tactic: `Try way ${round}.` } },
  })) as QueueTask[];
}

const NEW = { diagnosis: "The cache is stale." };

test.each([
  ["a third round", chainOf("aA", "bB", "cC"), NEW, {}, undefined],
  ["a fourth round", chainOf("aA", "bB", "cC", "dD"), NEW, {}, "limit of 3 rounds"],
  ["a queue's own limit", chainOf("aA", "bB"), NEW, { rounds: 1 }, "limit of 1 round"],
  ["one failure twice in a row", chainOf("aA", "aB"), NEW, {}, "same way"],
  ["the same, where three are allowed", chainOf("aA", "aB"), NEW, { sameFailure: 3 }, undefined],
  ["an unchanged diff", chainOf("aA", "bA"), NEW, {}, "unchanged"],
  ["no strategy", chainOf("aA"), { tactic: "..." }, {}, "no new"],
  ["old words in another part", chainOf("aA", "bB", "cC"), { evidence: "try  WAY 1" }, {}, "no new"],
])("%s", (_name, chain, strategy, limits, refusal) => {
  expect(findRefusals(chain, strategy, limits)).toEqual(refusal ? [expect.stringContaining(refusal)] : []);
});
