import { loopChores } from "../loops/loop-chores.ts";
import { pullChores } from "../pulls/pull-chores.ts";
import { livenessChores } from "../windows/liveness-chores.ts";
import { windowChores } from "../windows/window-chores.ts";
import type { ChoreSource } from "./chore.ts";
import { outboxChores } from "./outbox-chores.ts";
import { queueChores } from "./queue-chores.ts";

/** All that `pawl serve` and `pawl tick` drive. */
export const CHORE_SOURCES: ChoreSource[] = [
  loopChores,
  queueChores,
  pullChores,
  outboxChores,
  windowChores,
  livenessChores,
];
