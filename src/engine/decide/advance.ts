import { backOff, MINUTE } from "../../core/duration.ts";
import { BLOCKER_GATE } from "../state/reduce-run.ts";
import { isStopping, type Situation } from "./situation.ts";

const FIRST_RETRY_MS = 250;

// Enough to outlast a lock that an editor or a shell prompt holds for a moment.
const FEWEST_TRIES = 3;

/** When to try moving the target. It moves only to a tip on which nothing is red. */
export function planAdvance(
  situation: Situation,
  isRunOver: boolean,
): "now" | "later" | "last-try" | "never" {
  const { state, policy, now } = situation;
  const { head, obstacle, hasTargetMoved, gates } = state.run;
  if (head === undefined || head.tip === head.landed || head.red.length > 0) return "never";
  if (policy.holds || hasTargetMoved || BLOCKER_GATE in gates || isStopping(situation)) return "never";

  if (obstacle === undefined || obstacle.tip !== head.tip) return "now";
  if (obstacle.isLastTry) return "never";
  if (isRunOver && obstacle.tries >= FEWEST_TRIES) return "last-try";
  const pauseMs = backOff(obstacle.tries, FIRST_RETRY_MS, MINUTE);
  // A clock that jumped back must not put the retry off.
  return Math.abs(now - obstacle.at) >= pauseMs ? "now" : "later";
}
