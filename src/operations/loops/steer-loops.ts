import * as z from "zod";
import type { Host } from "../../app/host.ts";
import { openOwnTracker } from "../../app/loops/open-own-tracker.ts";
import type { Session } from "../../app/session.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import type { Loop, Matter } from "../../loops/loop.ts";
import { closeItem } from "../../loops/matters/review-matters.ts";
import { refreshHeader } from "../../loops/runbook/scaffold-runbook.ts";
import { changeCadence, pause, resume, retire, settle } from "../../loops/steer-loop.ts";
import { findLoop, findRegisteredLoop, listLoops } from "../../loops/store/loop-queries.ts";
import { type Update, updateLoop } from "../../loops/store/update-loop.ts";
import { describeSchedule } from "../../schedules/schedule.ts";
import { defineOperation } from "../operation.ts";
import { type LoopView, loopView } from "../views/loop-view.ts";
import { loopChoice, loopName, readSchedule, scheduleOptions } from "./loop-options.ts";
import { viewLoop } from "./view-loops.ts";

export const loopPause = defineOperation({
  name: "loop.pause",
  summary: "Stop a loop's schedule; a tick under way finishes",
  authority: "caller",
  input: loopChoice,
  output: loopView,
  run: ({ name }, session) => steer(session, name, pause),
});

export const loopResume = defineOperation({
  name: "loop.resume",
  summary: "Start a paused loop's schedule again, from now",
  authority: "operator",
  input: loopChoice,
  output: loopView,
  run: ({ name }, session) => steer(session, name, resume),
});

function steer(session: Session, name: string, decide: (loop: Loop, now: number) => Update[]): LoopView {
  const now = Date.now();
  findRegisteredLoop(session.journal, name);
  return viewLoop(
    session,
    updateLoop(session.journal, name, now, (loop) => decide(loop, now)),
  );
}

export const loopCadence = defineOperation({
  name: "loop.cadence",
  summary: "Give a loop another schedule, which also answers its teardown proposal",
  authority: "operator",
  input: loopChoice.extend(scheduleOptions.shape),
  output: loopView,
  async run({ name, ...options }, session, host) {
    const { journal, place } = session;
    const now = Date.now();
    const schedule = readSchedule(options, now);
    const loop = changeCadence(journal, findRegisteredLoop(journal, name).name, schedule, now);
    const proposals = loop.matters.filter(({ kind }) => kind === "retirement");
    const closed = await closeItems(
      session,
      host,
      proposals,
      `The loop now runs ${describeSchedule(schedule)}.`,
    );
    const settled = updateLoop(journal, name, now, () => closed.flatMap(settle));
    refreshHeader(place.root, settled);
    return viewLoop(session, settled);
  },
});

export const loopTeardown = defineOperation({
  name: "loop.teardown",
  summary: "Remove the registration of one loop, or of all; runbooks and history stay",
  authority: "operator",
  input: z.object({ name: loopName.optional(), all: z.boolean().default(false) }),
  output: z.object({ loops: z.array(z.string()) }),
  async run({ name, all }, session, host) {
    if ((name === undefined) !== all)
      throw new InputError({ message: "Say what to tear down.", fix: "Pass either a loop's name or --all." });
    const { journal } = session;
    const loops = name === undefined ? listLoops(journal) : [findLoop(journal, name)];
    for (const loop of loops) {
      const now = Date.now();
      updateLoop(journal, loop.name, now, (current) => retire(current, now));
      await closeItems(session, host, loop.matters, "The loop was torn down.");
    }
    return { loops: loops.map((loop) => loop.name) };
  },
});

/** The operator's decision stands even if the tracker cannot be told. Returns the matters that it closed. */
async function closeItems(
  session: Session,
  host: Host,
  matters: Matter[],
  comment: string,
): Promise<Matter[]> {
  const closed: Matter[] = [];
  for (const matter of matters.filter(({ ref }) => ref?.kind !== "gate")) {
    try {
      await closeItem(await openOwnTracker(session), matter, comment);
      closed.push(matter);
    } catch (error) {
      host.notify(`warning: close ${matter.ref?.id ?? "the loop's item"} yourself: ${messageOf(error)}`);
    }
  }
  return closed;
}
