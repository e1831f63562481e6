import { join } from "node:path";
import * as z from "zod";
import { ENTRY_KINDS, readTranscript, type TranscriptEntry } from "../../agents/render-transcript.ts";
import type { AgentChoice } from "../../agents/types.ts";
import { InputError } from "../../core/errors.ts";
import { abridge, printable } from "../../core/text.ts";
import { attemptFolderOf } from "../../engine/run-names.ts";
import { findRun, findRunOfTask, findTask } from "../../engine/store/run-queries.ts";
import { readRunEvent, readTrail } from "../../engine/store/trail.ts";
import { readRecord } from "../../process/files.ts";
import { isJobRunning } from "../../process/jobs/adopt-job.ts";
import { jobFile } from "../../process/jobs/job.ts";
import { type Range, readLines } from "../../process/read-lines.ts";
import { defineOperation } from "../operation.ts";
import { traceAttempts } from "../views/attempt-view.ts";
import { taskAddress } from "./show-task.ts";

const MOST_BYTES = 1024 * 1024;
const LONGEST_ENTRY = 20_000;
const PLAIN: AgentChoice = { name: "command", command: "" };

const offset = z.coerce.number().int().min(0);

/** With neither `from` nor `before`: the end. */
const rangeFields = {
  from: offset.optional(),
  before: offset.optional(),
  bytes: offset
    .min(1)
    .max(MOST_BYTES)
    .default(64 * 1024),
};

/** Whole lines of a file. Read on with `from` set to its `to`, and back with `before` set to its `from`. */
const pageView = z.object({
  from: z.number(),
  to: z.number(),
  size: z.number(),
  isGrowing: z.boolean(),
  entries: z.array(z.object({ kind: z.enum(ENTRY_KINDS), text: z.string() })),
});

export type PageView = z.output<typeof pageView>;

export const taskTranscript = defineOperation({
  name: "task.transcript",
  summary: "Read a part of what a task's agent said and did, or of its prompt, by byte range.",
  authority: "anyone",
  readOnly: true,
  input: taskAddress.extend({
    /** Absent: the latest. */
    attempt: z.string().optional(),
    form: z.enum(["readable", "raw", "prompt"]).default("readable"),
    ...rangeFields,
  }),
  output: pageView,
  run({ run: name, task, attempt: wanted, form, ...range }, { journal, places }) {
    const run = findRunOfTask(journal, task, name).id;
    const attempts = traceAttempts(readTrail(journal, run, findTask(journal, run, task).id));
    // Only an id from the journal becomes part of a path.
    const attempt = attempts.findLast(({ id }) => wanted === undefined || id === wanted);
    if (attempt === undefined)
      throw new InputError(
        {
          message: `Task ${task} has had no attempt${wanted === undefined ? "" : ` "${wanted}"`}.`,
          fix: `Run \`pawl show ${task} --run ${run}\` for its attempts.`,
        },
        "not-found",
      );
    const folder = attemptFolderOf(places, run, task, attempt.id);
    // Asked first: what is read after a "no" is all that there will be.
    const isGrowing = attempt.result === "running" || isJobRunning(folder);
    const agent = form === "readable" ? readRecord<AgentChoice>(join(folder, "agent.json")) : undefined;
    const file = form === "prompt" ? join(folder, "prompt.md") : jobFile(folder, "output");
    return { ...readPage(file, range, agent), isGrowing };
  },
});

export const checkOutput = defineOperation({
  name: "check.output",
  summary: "Read a part of what a check printed, by byte range.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ run: z.string(), seq: offset, ...rangeFields }),
  output: pageView,
  run({ run, seq, ...range }, { journal }) {
    const event = readRunEvent(journal, findRun(journal, run).id, seq);
    if (event?.type !== "check.ran")
      throw new InputError(
        {
          message: `Event ${seq} is no check of run ${run}.`,
          fix: "Take `seq` from one of the task's `checks`.",
        },
        "not-found",
      );
    return { ...readPage(event.evidence.output?.file ?? "", range), isGrowing: false };
  },
});

function readPage(file: string, range: Range, agent = PLAIN): Omit<PageView, "isGrowing"> {
  const { text, ...extent } = readLines(file, range);
  const reader = readTranscript(agent);
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const entries = [...lines.flatMap(reader.read), ...reader.flush()];
  return { ...extent, entries: joinOutput(entries.map(tidy)) };
}

function tidy({ kind, text }: TranscriptEntry): TranscriptEntry {
  // A terminal would show only what follows a progress bar's last carriage return.
  const shown = text.replace(/^[^\n]*\r(?=[^\n])/, "").replace(/\r$/, "");
  return { kind, text: printable(abridge(shown, LONGEST_ENTRY)) };
}

/** One entry for a stretch of plain lines, as a page may hold tens of thousands. */
function joinOutput(entries: TranscriptEntry[]): TranscriptEntry[] {
  const joined: TranscriptEntry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (entry.kind === "output" && last?.kind === "output") last.text += `\n${entry.text}`;
    else joined.push(entry);
  }
  return joined;
}
