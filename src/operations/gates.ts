import * as z from "zod";
import { runLockFile } from "../config/places.ts";
import { readRun } from "../engine/store/run-queries.ts";
import { answerGate, answerGateInSecret } from "../gates/answer-gate.ts";
import { findGate, listGates } from "../gates/gate-store.ts";
import { requireOperator } from "../gates/operator.ts";
import type { Journal } from "../journal/journal.ts";
import { isLocked } from "../journal/lock.ts";
import { tickCommandOf } from "../queues/queue-task.ts";
import { readQueueTaskOfRun } from "../queues/store/queue-queries.ts";
import { readWindowRecord } from "../windows/store/window-queries.ts";
import { defineOperation } from "./operation.ts";

const gateView = z.object({
  id: z.string(),
  owner: z.string(),
  task: z.string().optional(),
  kind: z.string(),
  state: z.enum(["open", "answered", "withdrawn"]),
  question: z.string(),
  detail: z.string().optional(),
  fix: z.string().optional(),
  options: z.array(
    z.object({
      name: z.string(),
      effect: z.string(),
      takesText: z.boolean().optional(),
      takesSecret: z.boolean().optional(),
      note: z.enum(["optional", "required"]).optional(),
    }),
  ),
  subject: z
    .object({ tree: z.string(), contractVersion: z.number(), reportDigest: z.string().optional() })
    .optional(),
  openedAt: z.number(),
  answer: z
    .object({
      choice: z.string(),
      text: z.string().optional(),
      secret: z.object({ salt: z.string(), hash: z.string() }).optional(),
    })
    .optional(),
});

export type GateView = z.output<typeof gateView>;

const LONGEST_ANSWER = 100_000;

export const gateList = defineOperation({
  name: "gate.list",
  summary: "List the questions that wait for the operator.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ all: z.boolean().default(false) }),
  output: z.object({ gates: z.array(gateView) }),
  run: (filter, { journal }) => ({ gates: listGates(journal, filter).map((gate) => gateView.parse(gate)) }),
});

export const gateShow = defineOperation({
  name: "gate.show",
  summary: "Show one gate with its options.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ id: z.string() }),
  output: gateView,
  run: ({ id }, { journal }) => gateView.parse(findGate(journal, id)),
});

export const gateAnswer = defineOperation({
  name: "gate.answer",
  summary: "Answer a gate.",
  authority: "operator",
  input: z.object({
    id: z.string(),
    answer: z.string().max(LONGEST_ANSWER),
    secret: z.boolean().default(false),
  }),
  output: gateView.extend({ isRunLive: z.boolean(), next: z.string() }),
  async run({ id, answer, secret }, session, host) {
    const { journal, places } = session;
    const operator = requireOperator(places);
    const gate = secret
      ? answerGateInSecret({ journal, places }, operator, id, answer)
      : answerGate(journal, operator, id, answer);
    const isWindows = readWindowRecord(journal, gate.owner) !== undefined;
    if (isWindows)
      await (await import("../app/windows/drive-window.ts")).takeAnswer(session, gate.owner, host);
    const isRunLive = isWindows || isLocked(runLockFile(places, gate.owner));
    const ofRun = isRunLive ? "The run goes on." : adviseOnResuming(journal, gate.owner);
    const next = isWindows ? `See \`pawl window status ${gate.owner}\`.` : ofRun;
    return { ...gateView.parse(gate), isRunLive, next };
  },
});

/** Speaks only of the way in that asked. A gate's owner is a run, or a stream such as `project:shop`. */
function adviseOnResuming(journal: Journal, owner: string): string {
  const queued = readQueueTaskOfRun(journal, owner);
  if (queued !== undefined) return `The next \`${tickCommandOf(queued)}\` goes on with ${queued.id}.`;
  const [, kind, name] = /^([a-z]+):([^:]+)/.exec(readRun(journal, owner)?.source ?? owner) ?? [];
  if (kind === undefined) return "Run the plan again to go on.";
  if (kind === "project") return `Run \`pawl project run --project ${name}\` to go on.`;
  if (kind === "window") return `See \`pawl window status ${name}\`.`;
  return "The loop goes on at its next tick.";
}
