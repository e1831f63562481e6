import * as z from "zod";
import { tickLoop } from "../../app/loops/tick-loop.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { findLoop, findRegisteredLoop } from "../../loops/store/loop-queries.ts";
import { defineOperation } from "../operation.ts";
import { type LoopTickView, loopTickView } from "../views/loop-view.ts";
import { loopChoice } from "./loop-options.ts";
import { viewTick, viewUnrecorded } from "./view-loops.ts";

export const loopRun = defineOperation({
  name: "loop.run",
  summary: "Run one tick of a loop now",
  // A manual tick that passes starts the schedule, and it goes past a pause.
  authority: "operator",
  lasting: "work",
  input: loopChoice,
  output: loopTickView,
  async run({ name }, session, host) {
    try {
      const loop = findRegisteredLoop(session.journal, name);
      const result = await tickLoop(session, loop, host, true);
      if (typeof result !== "string") return viewTick(loop.name, result);
      const { ticks } = findRegisteredLoop(session.journal, name);
      const summary = `Scanned nothing, as another runner has tick ${ticks} under way; nothing to propose.`;
      return viewUnrecorded(loop.name, { outcome: "nothing-needed", summary });
    } catch (error) {
      if (error instanceof InputError) throw error;
      return viewJournalFault(name, error);
    }
  },
});

/** A tick that has begun never throws, so nothing was run: intent is written before any side effect. */
function viewJournalFault(name: string, error: unknown): LoopTickView {
  const lead = `Journal unreadable (${oneLine(messageOf(error), 120)}) — nothing was run, filed or recorded`;
  const summary = `${lead}; run \`pawl doctor\` to restore it.`;
  return viewUnrecorded(name, { outcome: "recovery-required", summary, degradations: [lead] });
}

export const loopTick = defineOperation({
  name: "loop.tick",
  summary: "Serve a loop's due slot, as the scheduler does, and record the tick of a runner that died",
  authority: "caller",
  lasting: "work",
  input: loopChoice,
  output: z.object({ tick: loopTickView.optional() }),
  async run({ name }, session, host) {
    const loop = findLoop(session.journal, name);
    const result = await tickLoop(session, loop, host, false);
    return { tick: typeof result === "string" ? undefined : viewTick(loop.name, result) };
  },
});
