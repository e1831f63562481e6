import { digestOf } from "../../core/digest.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { HUMAN_NEEDED, LANES } from "../../trackers/labels.ts";
import { refOf } from "../../trackers/tracker.ts";
import type { Breakage } from "../body.ts";
import { type Matter, markerOf } from "../loop.ts";
import type { Ref } from "../outcome.ts";
import { type Conclusion, currentLoop, type Shift } from "../tick/station.ts";
import { composePacket } from "./packet.ts";
import {
  describeRef,
  findMatter,
  formatDay,
  gateIdOf,
  PAUSE,
  raiseInInbox,
  raiseInTracker,
} from "./raise-matter.ts";

const LONGEST_CAUSE = 300;

/** Files the packet, once for each cause: in the tracker, or in the gate inbox when the tracker cannot take it. */
export async function escalate(shift: Shift, breakage: Breakage): Promise<Conclusion> {
  const { station } = shift;
  const what = oneLine(breakage.what, LONGEST_CAUSE);
  const failure = { outcome: "recovery-required" as const, evidence: [], pulse: "failed" as const };
  if (currentLoop(station).isRetired)
    return {
      ...failure,
      summary: `${what}; the loop was torn down meanwhile, so nothing is filed.`,
      refs: [],
    };

  const id = markerOf(station.name, "escalation", digestOf([breakage.cause], 12));
  const matter: Matter = { id, kind: "escalation", what };
  const standing = findMatter(station, id)?.ref;
  const filed = standing ?? (breakage.isTracker ? undefined : await fileInTracker(shift, matter, breakage));
  const { ref, detail } = filed === undefined ? openGate(shift, matter, breakage) : { ref: filed };

  const verb = ref.kind === "gate" ? "opened" : "filed";
  const where = standing ? `still waiting on ${describeRef(ref)}` : `${verb} ${describeRef(ref)}`;
  return {
    ...failure,
    summary: `${what}; ${where}, which says how to restore it.`,
    refs: [ref],
    // A tracker's outage ends by itself, and trying costs nothing.
    isStrike: !breakage.isTracker,
    detail,
  };
}

async function fileInTracker(shift: Shift, matter: Matter, breakage: Breakage): Promise<Ref | undefined> {
  const { station, tick, runbook } = shift;
  try {
    const [earlier] = await (await station.openTracker()).findByMarker(matter.id);
    const history =
      earlier?.closedAt === undefined
        ? undefined
        : `${refOf(earlier)} was closed on ${formatDay(earlier.closedAt)}. It broke again on ${formatDay(station.now())}.`;
    const draft = {
      title: `The loop ${station.name} needs help: ${matter.what}`,
      body: composePacket({ loop: currentLoop(station), tick, runbook, breakage, history }),
      labels: [LANES.blocked, HUMAN_NEEDED],
    };
    return await raiseInTracker(station, matter, draft, "blocked");
  } catch (error) {
    shift.degrade(`Tracker unreadable (${oneLine(messageOf(error), 80)}) — used the gate inbox`);
    return undefined;
  }
}

function openGate(shift: Shift, matter: Matter, breakage: Breakage): { ref: Ref; detail?: string } {
  const { station, tick, runbook } = shift;
  const gate = gateIdOf(shift, matter.id);
  const detail = composePacket({ loop: currentLoop(station), tick, runbook, breakage, gate });
  const ref = raiseInInbox(shift, matter, {
    kind: "loop-recovery",
    question: `The loop ${station.name} needs help: ${matter.what}. Is it restored?`,
    detail,
    fix: breakage.fix,
    options: [{ name: "retry", effect: "the loop tries again" }, PAUSE],
  });
  return { ref, detail };
}

/** While its failures have reached the runbook's limit and an escalation stands, a scheduled tick spares the body. */
export function holdBack({ station, runbook }: Shift): Conclusion | undefined {
  const { strikes, matters } = currentLoop(station);
  const { holdAfter } = runbook.values;
  const { what, ref } = matters.findLast(({ kind }) => kind === "escalation") ?? {};
  if (ref === undefined || holdAfter === "never" || strikes < holdAfter) return undefined;
  const until = `${describeRef(ref)} is ${ref.kind === "gate" ? "answered" : "closed"}`;
  const summary = `${what}; after ${strikes} failures in a row, nothing runs until ${until}.`;
  return { outcome: "recovery-required", summary, refs: [ref], evidence: [], pulse: "gated" };
}
