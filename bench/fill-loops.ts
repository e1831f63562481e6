// Usage: fill-loops ROOT LOOPS. Each is scheduled as if its manual tick had passed, and is not due for an hour.
import { Session } from "../src/app/session.ts";
import { HOUR, MINUTE } from "../src/core/duration.ts";
import { restartSchedule } from "../src/loops/plan-slots.ts";
import { register } from "../src/loops/steer-loop.ts";
import { updateLoop } from "../src/loops/store/update-loop.ts";

const [root = "", loops] = process.argv.slice(2);
const session = new Session(root);
const journal = session.createJournal();
const now = Date.now();

journal.transaction(() => {
  for (let number = 0; number < Number(loops); number++) {
    const name = `loop-${number}`;
    const body = { kind: "command", command: `echo ${number}` } as const;
    const schedule = { kind: "interval", everyMs: HOUR + number * MINUTE } as const;
    register(journal, name, { body, flags: {}, schedule, overlap: "skip", catchUp: "latest" }, now);
    updateLoop(journal, name, now, (loop) => [
      { type: "loop.proven" },
      restartSchedule({ ...loop, isProven: true }, now),
    ]);
  }
});
session.close();
