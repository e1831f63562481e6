import { LANES } from "../../trackers/labels.ts";
import type { Item } from "../../trackers/tracker.ts";
import type { BodyResult, Scan } from "../body.ts";
import { isInWork, postBack } from "./post-back.ts";
import { type Handling, loadStory, removeIfContainer, takeItem } from "./take-item.ts";
import type { Intake } from "./workshop.ts";

// Past its cap a tick only looks for containers, which costs requests. The rest are found as the lane moves up.
const MOST_LOOKS_PAST_CAP = 25;

const PRECEDENCE: BodyResult["kind"][] = ["broken", "waiting", "proposed", "changed", "scanned"];

const isIn = ({ labels }: Item, lane: keyof typeof LANES): boolean => labels.includes(LANES[lane]);

/** One tick: settles what was in review, carries on what was claimed, then builds the oldest that are ready. */
export async function runIntake(intake: Intake): Promise<BodyResult> {
  const { tracker, context } = intake;
  const open = await tracker.list();
  const ready = open.filter((item) => isIn(item, "ready"));
  const others = open.filter((item) => !isIn(item, "ready"));
  const claimed = others.filter((item) => isIn(item, "claimed"));
  const handled: Handling[] = [];
  const handle = async (
    item: Item,
    work: (current: Item) => Promise<Handling | undefined>,
  ): Promise<Handling | undefined> => {
    const handling = context.signal.aborted ? undefined : await whileLocked(intake, item, work);
    if (handling !== undefined) handled.push(handling);
    return handling;
  };

  for (const item of others.filter((each) => isIn(each, "review") && !isIn(each, "claimed")))
    await handle(item, (current) => settleReview(intake, current));

  for (const item of others.filter((each) => isIn(each, "done") && !isInWork(each)))
    await handle(item, (current) => finishClosing(intake, current));

  const line = [...claimed, ...ready];
  let built = 0;
  while (line[0] !== undefined && built < context.maxItems) {
    const handling = await handle(line[0], (current) => takeIfLeaf(intake, current));
    line.shift();
    if (handling?.was === "built") built += 1;
    // What broke would break on the next item too.
    if (handling?.result.kind === "broken") return sumUp(handled, false);
  }
  for (const item of line.slice(0, MOST_LOOKS_PAST_CAP))
    await handle(item, async (current) =>
      isIn(current, "ready") ? removeIfContainer(intake, current) : undefined,
    );

  if (handled.length > 0) return sumUp(handled, line.length > 0);
  return { kind: "scanned", scan: scanOf(open, ready) };
}

/** An earlier item may have taken hours, so each is read again. */
async function whileLocked(
  { tracker, workshop }: Intake,
  item: Item,
  work: (current: Item) => Promise<Handling | undefined>,
): Promise<Handling | undefined> {
  const lock = workshop.lock(item);
  if (lock === undefined) return undefined;
  try {
    const current = await tracker.get(item.id);
    return current?.state === "open" ? await work(current) : undefined;
  } finally {
    lock.release();
  }
}

async function takeIfLeaf(intake: Intake, item: Item): Promise<Handling | undefined> {
  if (isIn(item, "ready")) return (await removeIfContainer(intake, item)) ?? takeItem(intake, item);
  return isIn(item, "claimed") ? takeItem(intake, item) : undefined;
}

async function settleReview(intake: Intake, item: Item): Promise<Handling | undefined> {
  const progress = await intake.workshop.review(item);
  if (progress === undefined) return undefined;
  const { round } = await loadStory(intake, item);
  return { was: "built", result: await postBack(intake, item, round, progress) };
}

/** For a tick that died before its last write. An item that a person has reopened stays open. */
async function finishClosing(intake: Intake, item: Item): Promise<undefined> {
  if (isIn(item, "done") && (await loadStory(intake, item)).awaitsClosing)
    await intake.tracker.close(item.id, "completed");
}

/** The work decides the outcome; failing that, a repair; failing that, what still waits. */
function sumUp(handled: Handling[], hasBacklog: boolean): BodyResult {
  const rank = ({ was, result }: Handling): number =>
    ["built", "repaired", "waits"].indexOf(was) * PRECEDENCE.length + PRECEDENCE.indexOf(result.kind);
  const lead = handled.reduce((best, each) => (rank(each) < rank(best) ? each : best)).result;
  const results = handled.map(({ result }) => result);
  const refs = results.flatMap((result) => result.refs ?? []);
  if (!("what" in lead)) return { ...lead, refs };

  const told = results.filter(
    (result) => result !== lead && (result.kind === "changed" || result.kind === "proposed"),
  );
  const what = [...told, lead].flatMap((result) => ("what" in result ? result.what : [])).join(". ");
  if (lead.kind !== "changed") return { ...lead, what, refs };
  const evidence = results.flatMap((result) => (result.kind === "changed" ? result.evidence : []));
  return { ...lead, what, refs, evidence, hasBacklog };
}

function scanOf(open: Item[], ready: Item[]): Scan {
  const tally = (lane: keyof typeof LANES): string =>
    `${lane} ${open.filter((item) => isIn(item, lane)).length}`;
  const laneless = open.filter(({ labels }) => !Object.values(LANES).some((lane) => labels.includes(lane)));
  return {
    what: ready.length === 1 ? "ready item" : "ready items",
    seen: ready.length,
    denominator: {
      swept: [tally("ready"), tally("claimed"), tally("review")],
      omitted: [tally("blocked"), tally("done"), `no lane ${laneless.length}`],
      open: open.length,
    },
  };
}
