import * as z from "zod";
import { runLockFile } from "../config/places.ts";
import { answerGate, answerGateInSecret } from "../gates/answer-gate.ts";
import { findGate, listGates } from "../gates/gate-store.ts";
import { requireOperator } from "../gates/operator.ts";
import { isLocked } from "../journal/lock.ts";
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
  output: gateView.extend({ isRunLive: z.boolean() }),
  async run({ id, answer, secret }, session, host) {
    const { journal, places } = session;
    const operator = requireOperator(places);
    const gate = secret
      ? answerGateInSecret({ journal, places }, operator, id, answer)
      : answerGate(journal, operator, id, answer);
    const isWindows = readWindowRecord(journal, gate.owner) !== undefined;
    if (isWindows)
      await (await import("../app/windows/drive-window.ts")).takeAnswer(session, gate.owner, host);
    return { ...gateView.parse(gate), isRunLive: isWindows || isLocked(runLockFile(places, gate.owner)) };
  },
});
