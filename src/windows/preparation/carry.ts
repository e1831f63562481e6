import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { takeLock } from "../../journal/lock.ts";
import type { Audience, NoticeKind } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";
import { evaluateAdmission } from "../admission/evaluate-admission.ts";
import type { Authority } from "../authority.ts";
import { findStaleSources } from "../charter/find-stale-sources.ts";
import { type Ask, askForItem } from "./ask-for-item.ts";
import { CARRIER_PREFIX, type Carrier, isCarrying } from "./carrier-record.ts";
import { decideStep, type Ending, type Step } from "./decide-step.ts";
import { carrierLockFile, findCarrier, findWindowOf, isRunActive, writeCarrier } from "./steer-carrier.ts";

const POLL_MS = 200;

interface TellingSite extends Authority {
  audience: Audience;
}

interface CarryingSite extends TellingSite {
  /** The signal stops the agent. */
  ask(prompt: string, signal: AbortSignal): ReturnType<Ask>;
  openWindow(): Promise<unknown>;
  /** Called once the carrier's lock is held. */
  catchInterrupt(): AbortSignal;
}

/** Works the checklist off, opens the window and retires. Returns at once if another process is doing so. */
export async function carry(site: CarryingSite, topic: string): Promise<Carrier> {
  const lock = await takeLock(carrierLockFile(site.places, topic));
  if (lock === undefined) return findCarrier(site, topic);
  return workOff(site, topic, site.catchInterrupt()).finally(lock.release);
}

async function workOff(site: CarryingSite, topic: string, interrupt: AbortSignal): Promise<Carrier> {
  const { journal } = site;
  while (!interrupt.aborted) {
    const { step, seq } = journal.transaction(() => ({ step: chooseStep(site, topic), ...journal.head() }));
    if (step.do === "end") break;
    if (step.do === "wait") await awaitChange(site, topic, seq, interrupt);
    else await perform(site, topic, step, interrupt);
  }
  return findCarrier(site, topic);
}

/** Brings the record up to date, and writes the step's intent. */
function chooseStep(site: CarryingSite, topic: string): Step {
  let carrier = findCarrier(site, topic);
  if (!isCarrying(carrier)) return { do: "end", state: carrier.state, reason: "" };

  const window = findWindowOf(site.journal, carrier.package.digest, carrier.startedAt);
  const checklist = evaluateAdmission(site, {
    package: carrier.package,
    requires: site.settings.admission,
  }).issues;
  if (JSON.stringify(checklist) !== JSON.stringify(carrier.checklist))
    carrier = writeCarrier(site, topic, { type: "carrier.listed", checklist });
  if (window !== undefined && carrier.window === undefined && checklist.length === 0)
    carrier = writeCarrier(site, topic, { type: "carrier.opened", window });

  const step = decideStep(carrier, isRunActive(site, carrier), site.now());
  if (step.do === "continue") writeCarrier(site, topic, { type: "carrier.continuing", item: step.item.path });
  if (step.do === "end") endCarrier(site, topic, step);
  const [wanted] = checklist;
  if (step.do === "wait" && wanted !== undefined)
    tell(site, carrier, "status", `waits for you. ${wanted.fix}`);
  return step;
}

export function endCarrier(site: TellingSite, topic: string, { state, reason }: Ending): void {
  const carrier = writeCarrier(site, topic, { type: "carrier.moved", state, reason });
  if (state !== "promoted") tell(site, carrier, "failure", `has ended as ${state}. ${reason}`);
}

async function perform(site: CarryingSite, topic: string, step: Step, interrupt: AbortSignal): Promise<void> {
  const carrier = findCarrier(site, topic);
  const stop = new AbortController();
  const timer = setInterval(() => {
    if (interrupt.aborted || isOver(site, topic)) stop.abort();
  }, POLL_MS);
  try {
    if (step.do === "continue")
      await askForItem(site, carrier, step.item, (prompt) => site.ask(prompt, stop.signal));
    else await site.openWindow();
    writeCarrier(site, topic, { type: "carrier.continued" });
  } catch (error) {
    if (!stop.signal.aborted)
      writeCarrier(site, topic, { type: "carrier.continued", fault: oneLine(messageOf(error), 600) });
  } finally {
    clearInterval(timer);
  }
}

async function awaitChange(
  site: CarryingSite,
  topic: string,
  seq: number,
  interrupt: AbortSignal,
): Promise<void> {
  const { sources } = findCarrier(site, topic).package;
  do await sleep(POLL_MS);
  while (
    site.journal.head().seq === seq &&
    !interrupt.aborted &&
    !isOver(site, topic) &&
    findStaleSources(sources).length === 0
  );
}

function isOver(site: CarryingSite, topic: string): boolean {
  const carrier = findCarrier(site, topic);
  return !isCarrying(carrier) || site.now() >= carrier.expiresAt;
}

function tell(site: TellingSite, { topic, startedAt }: Carrier, kind: NoticeKind, news: string): void {
  const notice = {
    key: `${startedAt}:${kind}`,
    scope: CARRIER_PREFIX + topic,
    kind,
    text: `The preparation of ${topic} ${news}`,
  };
  queueNotices(site.journal, site.audience, [notice], site.now());
}
