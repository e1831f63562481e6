import { describeCheck } from "../../core/contract.ts";
import { type Evidence, isPass } from "../../core/evidence.ts";
import { shortCommit } from "../../core/names.ts";
import { listSome, oneLine } from "../../core/text.ts";
import { refOf } from "../../trackers/tracker.ts";
import type { BodyResult, Breakage, Scan } from "../body.ts";
import { askQuestion, concludeWaiting } from "../matters/ask-operator.ts";
import { escalate } from "../matters/escalate.ts";
import { proposeCandidates } from "../matters/propose-candidates.ts";
import { proposeRetirement } from "../matters/propose-retirement.ts";
import { describeRef, refOfItem } from "../matters/raise-matter.ts";
import { explainError } from "./breakages.ts";
import type { Conclusion, Shift } from "./station.ts";

type ResultOf<Kind> = Extract<BodyResult, { kind: Kind }>;

/** Turns a body's facts into one outcome, with all that its summary must hold. */
export async function conclude(shift: Shift, result: BodyResult): Promise<Conclusion> {
  const conclusion = await concludeByKind(shift, result);
  return { ...conclusion, pulse: result.pulse ?? conclusion.pulse };
}

async function concludeByKind(shift: Shift, result: BodyResult): Promise<Conclusion> {
  const { refs = [] } = result;
  switch (result.kind) {
    case "scanned":
      return concludeScan(shift, result);
    case "proposed": {
      const unnamed = refs.filter(({ id }) => !result.what.includes(id)).map(describeRef);
      const summary = `${result.what}${unnamed.length > 0 ? `; see ${listSome(unnamed)}` : ""}.`;
      return { outcome: "candidate-proposed", summary, refs, evidence: [], pulse: "worked" };
    }
    case "changed":
      return concludeChange(shift, result);
    case "waiting":
      return concludeWaiting(result.what, result.otherwise, refs);
    case "asked": {
      const asked = askQuestion(shift, result.question);
      return { ...asked, refs: [...asked.refs, ...refs] };
    }
    case "broken": {
      const escalated = await escalate(shift, result.breakage);
      return { ...escalated, refs: [...escalated.refs, ...refs] };
    }
  }
}

async function concludeScan(shift: Shift, result: ResultOf<"scanned">): Promise<Conclusion> {
  const { scan, candidates = [], refs = [] } = result;
  const { filed, open, declined, deferred } = await proposeCandidates(shift, candidates);
  const notes = Object.entries({
    "already open": open,
    "declined or done before": declined,
    "left for later": deferred,
  })
    .filter(([, amount]) => amount > 0)
    .map(([note, amount]) => `${amount} ${note}`);
  const aside = notes.length === 0 ? "" : ` (${notes.join(", ")})`;

  if (filed.length === 0) {
    const summary = `${describeScan(scan)}; nothing to propose${aside}.`;
    const quiet: Conclusion = { outcome: "nothing-needed", summary, refs, evidence: [], pulse: "empty" };
    // Work that someone else is doing is no sign that there is none.
    return (result.pulse === "busy" ? undefined : await proposeRetirement(shift, summary)) ?? quiet;
  }
  const named = filed.map((item) => `${refOf(item)} "${oneLine(item.title, 60)}"`);
  return {
    outcome: "candidate-proposed",
    summary: `Proposed ${listSome(named, 3)}${aside}; nothing is built until you mark it ready.`,
    refs: [...filed.map((item) => refOfItem(item)), ...refs],
    evidence: [],
    pulse: deferred > 0 ? "backlog" : "worked",
  };
}

function describeScan({ what, seen, denominator }: Scan): string {
  if (denominator === undefined) return `Scanned ${seen} ${what}`;
  const { swept, omitted, open } = denominator;
  const lanes = `swept ${swept.join(", ")}${omitted.length > 0 ? `; left out ${omitted.join(", ")}` : ""}`;
  return `Scanned ${seen} ${what} of ${open} open (${lanes})`;
}

/** Unknown is never success: a change with no passed check behind it is a fault of the loop. */
async function concludeChange(shift: Shift, result: ResultOf<"changed">): Promise<Conclusion> {
  const { what, evidence, hasBacklog, candidates = [], refs = [] } = result;
  const fail = (breakage: Breakage): Promise<Conclusion> =>
    concludeByKind(shift, { kind: "broken", breakage, refs });
  const last = evidence.at(-1);
  const failed = evidence.find(({ verdict }) => !isPass(verdict));
  if (last === undefined || failed !== undefined)
    return { ...(await fail(explainUnproved(what, failed))), evidence };

  const checks = new Set(evidence.map(nameCheck));
  const proof = `${what}; ${listSome([...checks], 3)} passed on tree ${shortCommit(last.tree)}`;
  try {
    const { filed } = await proposeCandidates(shift, candidates);
    const besides = filed.length === 0 ? "" : `; also proposed ${listSome(filed.map(refOf))}`;
    return {
      outcome: "change-proved",
      summary: `${proof}${besides}.`,
      refs: [...refs, ...filed.map((item) => refOfItem(item))],
      evidence,
      pulse: hasBacklog ? "backlog" : "worked",
    };
  } catch (error) {
    // The change has been made, and no later tick will tell of it.
    const broken = await fail(explainError(error));
    return { ...broken, summary: `${broken.summary} ${proof}.`, evidence };
  }
}

function explainUnproved(what: string, failed: Evidence | undefined): Breakage {
  const why = failed ? `the check ${nameCheck(failed)} did not pass` : "it has no check";
  return {
    cause: "unproved",
    what: `Its work is not proved, as ${why} (${what})`,
    attempted: "The loop did its work, and Pawl looked for evidence that it is right.",
    fix: failed
      ? "Look at the change, and mend it or the check."
      : "Add the loop again with --check COMMAND.",
    evidence: failed?.output ? [failed.output.file] : [],
  };
}

function nameCheck({ check }: Evidence): string {
  return `\`${oneLine(describeCheck(check), 60)}\``;
}
