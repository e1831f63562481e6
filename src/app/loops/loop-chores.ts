import { isLocked } from "../../journal/lock.ts";
import { loopLockFile, streamOf } from "../../loops/loop.ts";
import { listCalls } from "../../loops/store/loop-queries.ts";
import type { ChoreSource } from "../scheduler/chore.ts";

/** A loop with an open tick needs a runner only when its own has died. */
export const loopChores: ChoreSource = {
  name: "loops",
  list: ({ session: { journal, places }, now }) =>
    listCalls(journal, now)
      .filter(({ name, isOpen }) => !(isOpen && isLocked(loopLockFile(places, name))))
      .map(({ name, dueAt }) => ({
        id: streamOf(name),
        dueAt,
        order: { operation: "loop.tick", input: { name } },
      })),
};
