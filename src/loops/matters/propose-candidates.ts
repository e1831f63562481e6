import { sha256 } from "../../core/digest.ts";
import { LANES } from "../../trackers/labels.ts";
import { type Item, refOf, type Tracker } from "../../trackers/tracker.ts";
import type { Candidate } from "../body.ts";
import { markerOf } from "../loop.ts";
import { record, type Shift } from "../tick/station.ts";
import { fitDraft, formatDay } from "./raise-matter.ts";

interface Proposals {
  filed: Item[];
  /** How many are open already, were declined or done, and were left for a later tick. */
  open: number;
  declined: number;
  deferred: number;
}

const FOOTER = `To have this built, label it \`${LANES.ready}\`. Close it as not planned to decline it: it is then filed again only on later evidence. Closed as completed, it is filed again if the problem returns.`;

function keyOf({ title, identity = title }: Candidate): string {
  return sha256(identity.trim().toLowerCase().replace(/\s+/g, " ")).slice(0, 12);
}

/** Files the candidates that are new, up to the runbook's bound. The tracker is the memory of what was declined. */
export async function proposeCandidates(shift: Shift, candidates: Candidate[]): Promise<Proposals> {
  const proposals: Proposals = { filed: [], open: 0, declined: 0, deferred: 0 };
  if (candidates.length === 0) return proposals;
  const tracker = await shift.station.openTracker();
  // One listing, however many candidates there are. It is oldest first, so the newest of each marker stays.
  const items = await tracker.list({
    state: "all",
    markerPrefix: markerOf(shift.station.name, "candidate", ""),
  });
  const latest = new Map(items.map((item) => [item.marker, item]));
  const seen = new Set<string>();

  for (const candidate of candidates) {
    const marker = markerOf(shift.station.name, "candidate", keyOf(candidate));
    if (seen.has(marker)) continue;
    seen.add(marker);
    const earlier = latest.get(marker);
    if (items.some((item) => item.marker === marker && item.state === "open")) proposals.open += 1;
    else if (earlier !== undefined && !hasLaterEvidence(candidate, earlier)) proposals.declined += 1;
    else if (proposals.filed.length >= shift.runbook.values.maxItems) proposals.deferred += 1;
    else proposals.filed.push(await fileCandidate(shift, tracker, { marker, candidate, earlier }));
  }
  return proposals;
}

/** Undated evidence shows that completed work has regressed. It never overturns a person's no. */
function hasLaterEvidence({ evidenceAt }: Candidate, { closedAs, closedAt = 0 }: Item): boolean {
  return evidenceAt === undefined ? closedAs === "completed" : evidenceAt > closedAt;
}

async function fileCandidate(
  { station, tick }: Shift,
  tracker: Tracker,
  { marker, candidate, earlier }: { marker: string; candidate: Candidate; earlier?: Item },
): Promise<Item> {
  const closing = earlier?.closedAs === "completed" ? "completed" : "declined";
  const history =
    earlier &&
    `${refOf(earlier)} was ${closing} on ${formatDay(earlier.closedAt ?? 0)}. This evidence is from ${formatDay(candidate.evidenceAt ?? station.now())}.`;
  const source = `Proposed by the loop ${station.name}, in tick ${tick}. ${FOOTER}`;
  const body = [history, candidate.body, "---", source].filter(Boolean).join("\n\n");
  record(station, [{ type: "loop.proposing", id: marker }]);
  return (await tracker.file(fitDraft({ title: candidate.title, body, marker }))).item;
}
