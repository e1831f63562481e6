import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Places } from "../../config/places.ts";
import { readRecord, writeRecord } from "../../process/files.ts";
import { CARRIER_PREFIX, type Carrier, isCarrying } from "../../windows/preparation/carrier-record.ts";
import { carry, endCarrier } from "../../windows/preparation/carry.ts";
import { OUT_OF_TIME } from "../../windows/preparation/decide-step.ts";
import { findCarrier } from "../../windows/preparation/steer-carrier.ts";
import { launchDetached } from "../detached/start-detached.ts";
import type { Host } from "../host.ts";
import { audienceOf, deliverDuring, openRouter } from "../notices/notify.ts";
import type { RunOptions } from "../options.ts";
import { Session } from "../session.ts";
import type { OpenAuthority } from "./open-authority.ts";

/** What `window open` is to be given. */
type CarrierOpening = Omit<RunOptions, "plan"> & { charter: string; plan?: string; tenets?: string[] };

interface CarrierStart {
  topic: string;
  host: Host;
  open(session: Session, opening: CarrierOpening): Promise<unknown>;
}

/** In a file, and not in the journal: a command may hold a secret, which the journal would mask. */
export function saveOpening(places: Places, topic: string, opening: CarrierOpening): void {
  mkdirSync(dirname(openingFile(places, topic)), { recursive: true });
  writeRecord(openingFile(places, topic), opening);
}

function openingFile({ state }: Places, topic: string): string {
  return join(state, "preparations", `${topic}.json`);
}

/** Returns once the carrier's own process holds its lock. */
export async function launchCarrier(session: Session, topic: string): Promise<void> {
  await launchDetached(session, { operation: "window.preparation.carry", input: { topic } });
}

/** Ends a carrier whose time has run out with no process. One that crashes at every launch never ends itself. */
export function expireCarrier(authority: OpenAuthority, topic: string): void {
  const opening = readRecord<CarrierOpening>(openingFile(authority.places, topic));
  const site = { ...authority, audience: audienceOf(authority.config, opening ?? {}) };
  site.journal.transaction(() => {
    if (isCarrying(findCarrier(site, topic))) endCarrier(site, topic, OUT_OF_TIME);
  });
}

/** Wires a carrier to the agent, the outbox and `window open`, and runs it to its end. */
export function runCarrier(
  session: Session,
  authority: OpenAuthority,
  { topic, host, open }: CarrierStart,
): Promise<Carrier> {
  const opening = readRecord<CarrierOpening>(openingFile(session.places, topic));
  if (opening === undefined)
    throw new Error(`${openingFile(session.places, topic)} is gone. Terminalize the carrier.`);
  const router = openRouter(session, authority.config, opening.notifyCommand);

  /** A draft and an opening each open the journal afresh, which would close the carrier's. */
  function apart<T>(work: (own: Session) => Promise<T>): Promise<T> {
    const own = new Session(session.folder);
    return work(own).finally(() => own.close());
  }

  async function ask(prompt: string, signal: AbortSignal): Promise<string> {
    const { commissionDraft } = await import("../runs/commission-draft.ts");
    const draft = await apart((own) =>
      commissionDraft(
        own,
        {
          ...opening,
          output: `the preparation of ${topic}`,
          draftWith: async (drafter) => ({ text: await drafter.ask(prompt) }),
        },
        { ...host, catchInterrupt: () => signal },
      ),
    );
    return draft.text;
  }

  const site = {
    ...authority,
    audience: audienceOf(authority.config, opening),
    ask,
    openWindow: () => apart((own) => open(own, opening)),
    catchInterrupt: host.catchInterrupt,
  };
  return deliverDuring(session, router, host, () => carry(site, topic), [CARRIER_PREFIX + topic]);
}
