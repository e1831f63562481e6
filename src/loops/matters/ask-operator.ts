import { oneLine } from "../../core/text.ts";
import type { Answer, Gate } from "../../gates/gate.ts";
import { readGate } from "../../gates/gate-store.ts";
import { describeBody, type Loop, type Matter, markerOf } from "../loop.ts";
import type { Ref } from "../outcome.ts";
import { settle, workDigestOf } from "../steer-loop.ts";
import { type Conclusion, currentLoop, record, type Shift } from "../tick/station.ts";
import { PAUSE, raiseInInbox } from "./raise-matter.ts";

const LONGEST_QUESTION = 300;

/** The loop's open question as a conclusion, or its answer, which is used up by this one tick. */
export function takeAnswer({ station }: Shift): { waiting?: Conclusion; answer?: Answer } {
  const loop = currentLoop(station);
  const matter = loop.matters.find(({ kind }) => kind === "approval");
  if (matter?.ref === undefined) return {};
  const answer = readGate(station.journal, matter.ref.id)?.answer;
  // A late `pause` is for the next runner to act on, and is no go-ahead.
  if (answer === undefined || answer.choice === PAUSE.name) return { waiting: waitOn(matter, matter.ref) };
  record(station, settle(matter));
  return matter.id === approvalIdOf(loop) ? { answer } : {};
}

/** For `approval: always`. The gate shows all that would run, and its yes is good for one tick. */
export function askToRun(shift: Shift): Conclusion {
  const { name, body, flags } = currentLoop(shift.station);
  return ask(shift, `Running ${describeBody(body)}`, {
    kind: "loop-approval",
    question: `May the loop ${name} run ${describeBody(body)} once?`,
    detail: JSON.stringify({ ...body, ...flags }, null, 2),
    options: [{ name: "approve", effect: "the loop runs it, once" }, PAUSE],
  });
}

export function askQuestion(shift: Shift, question: string): Conclusion {
  return ask(shift, `The question "${oneLine(question, LONGEST_QUESTION)}"`, {
    kind: "loop-question",
    question: `The loop ${shift.station.name} asks: ${question}`,
    options: [
      { name: "reply", effect: "the loop runs again, and is given your words", takesText: true },
      PAUSE,
    ],
  });
}

function ask(
  shift: Shift,
  what: string,
  gate: Pick<Gate, "kind" | "question" | "detail" | "options">,
): Conclusion {
  const matter: Matter = { id: approvalIdOf(currentLoop(shift.station)), kind: "approval", what };
  return waitOn(matter, raiseInInbox(shift, matter, gate));
}

function approvalIdOf(loop: Loop): string {
  return markerOf(loop.name, "approval", workDigestOf(loop));
}

function waitOn({ what }: Matter, ref: Ref): Conclusion {
  return concludeWaiting(what, "the loop does nothing until you answer", [ref]);
}

export function concludeWaiting(what: string, otherwise: string, refs: Ref[]): Conclusion {
  const gate = refs.find(({ kind }) => kind === "gate");
  const summary = `${what} is waiting on you${gate ? ` at gate ${gate.id}` : ""}; ${otherwise}.`;
  const detail = gate && `See \`pawl gate show ${gate.id}\`.`;
  return { outcome: "approval-requested", summary, refs, evidence: [], pulse: "gated", detail };
}
