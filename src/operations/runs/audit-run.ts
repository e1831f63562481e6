import * as z from "zod";
import { formatIso } from "../../core/time.ts";
import { type EngineEvent, tasksNamedIn } from "../../engine/state/events.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import { defineOperation } from "../operation.ts";
import { describeEvent } from "../views/describe-event.ts";

const entry = z.looseObject({
  seq: z.number(),
  at: z.string(),
  type: z.string(),
  line: z.string(),
  /** Where to look further: output, a transcript's end, a ref. */
  notes: z.array(z.string()),
});

export const auditRun = defineOperation({
  name: "audit",
  summary: "List every event of a run, or of one of its tasks.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ run: z.string().optional(), task: z.string().optional() }),
  output: z.object({ run: z.string(), events: z.array(entry) }),
  run(input, { journal }) {
    const { id } = findRun(journal, input.run);
    const task = input.task === undefined ? undefined : findTask(journal, id, input.task).id;
    const stored = journal
      .read<EngineEvent>(id)
      .filter(({ event }) => task === undefined || concerns(event, task));
    const events = stored.map(({ seq, at, event }) => {
      return {
        seq,
        at: formatIso(at),
        ...event,
        line: describeEvent(event),
        notes: notesOn(event),
      };
    });
    return { run: id, events };
  },
});

function concerns(event: EngineEvent, task: string): boolean {
  return event.type === "run.start" || event.type === "run.done" || tasksNamedIn(event).includes(task);
}

function notesOn(event: EngineEvent): string[] {
  if (event.type === "check.ran")
    return event.evidence.output ? [`output: ${event.evidence.output.file}`] : [];
  if ("failure" in event && typeof event.failure === "object")
    return event.failure.detail ? [event.failure.detail] : [];
  if (event.type !== "attempt.ended") return [];
  const detail = event.end.how === "failed" ? event.end.failure.detail : undefined;
  return [...(detail ? [detail] : []), ...(event.work ? [`work: ${event.work.ref}`] : [])];
}
