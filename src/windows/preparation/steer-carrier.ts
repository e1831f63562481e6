import { lockFile, type Places } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import type { Journal } from "../../journal/journal.ts";
import { isLocked } from "../../journal/lock.ts";
import type { Authority } from "../authority.ts";
import { readLiveness } from "../liveness/liveness-store.ts";
import { identifyMachine, refuseOtherMachine } from "../machine.ts";
import { readWindowRecord } from "../store/window-queries.ts";
import {
  CARRIER_PREFIX,
  type Carrier,
  type CarrierEvent,
  type Charge,
  isCarrying,
} from "./carrier-record.ts";
import { findTopicOf, readCarrier } from "./carrier-store.ts";

export function carrierLockFile(places: Places, topic: string): string {
  return lockFile(places, `preparation-${digestOf([topic])}`);
}

export function findCarrier({ journal, places }: Authority, topic: string): Carrier {
  const carrier = readCarrier(journal, topic);
  if (carrier === undefined) {
    const fix = "Start one with `pawl window preparation start CHARTER`.";
    throw new InputError(
      { message: `Nothing is being prepared under the topic "${topic}".`, fix },
      "not-found",
    );
  }
  refuseOtherMachine(places, carrier);
  return carrier;
}

export function writeCarrier(authority: Authority, topic: string, event: CarrierEvent): Carrier {
  authority.journal.append(CARRIER_PREFIX + topic, [event], authority.now());
  return findCarrier(authority, topic);
}

/** The window that is open on this charter, or that was open after `since`. One that is only compiled does not count. */
export function findWindowOf(journal: Journal, charter: string, since: number): string | undefined {
  const query = `SELECT id FROM windows WHERE record ->> '$.charter.digest' = ? AND state != 'idle'
                 AND coalesce(record ->> 'endedAt', ?) >= ? ORDER BY seq DESC`;
  return journal.sql(query).pluck().get(charter, since, since) as string | undefined;
}

/** Whether the liveness authority has found its run active. With no run to watch, whether its window has started. */
export function isRunActive(
  { journal, settings }: Authority,
  { package: charter, startedAt }: Pick<Carrier, "package" | "startedAt">,
): boolean {
  const id = findWindowOf(journal, charter.digest, startedAt);
  const window = id === undefined ? undefined : readWindowRecord(journal, id);
  if (window?.startedAt === undefined) return false;
  if (window.charter.settings.plan === undefined || !settings.liveness.enabled) return true;
  const liveness = readLiveness(journal, window.id);
  // A short run may be over by its first sample.
  return liveness?.activatedAt !== undefined || liveness?.snapshot?.state === "closed";
}

export function startCarrier(site: Authority, charge: Charge): Carrier {
  const { journal, places, settings } = site;
  return journal.transaction(() => {
    const known = readCarrier(journal, charge.topic);
    const busy =
      known !== undefined && isCarrying(known) ? known.topic : findTopicOf(journal, charge.package.digest);
    if (busy !== undefined)
      throw refusal(
        `The topic "${busy}" is being prepared already.`,
        `Run \`pawl window preparation status ${busy}\`.`,
      );
    if (isRunActive(site, { ...charge, startedAt: site.now() }))
      throw refusal("The charter's run is active already.", "Run `pawl window status`.");

    const { limit, continuations } = settings.preparation;
    const bounds = { expiresAt: site.now() + limit, mostContinuations: continuations };
    return writeCarrier(site, charge.topic, {
      type: "carrier.started",
      charge,
      machine: identifyMachine(places).id,
      ...bounds,
    });
  });
}

/** It keeps its bounds, and what it has spent of them. */
export function recoverCarrier(site: Authority, topic: string): Carrier {
  return steer(site, topic, (carrier) => {
    refuseIfActive(site, carrier);
    if (isLocked(carrierLockFile(site.places, topic)))
      throw refusal(`The carrier of "${topic}" is running, and was not interrupted.`, "Leave it to go on.");
    return { type: "carrier.moved", state: "recovering" };
  });
}

export function promoteCarrier(site: Authority, topic: string): Carrier {
  const known = findCarrier(site, topic);
  // A live carrier promotes itself, and may have been first.
  if (known.state === "promoted") return known;
  return steer(site, topic, (carrier) => {
    if (!isRunActive(site, carrier))
      throw refusal(
        `The run of "${topic}" is not active.`,
        "Finish its checklist. Promoting makes no run active.",
      );
    return { type: "carrier.moved", state: "promoted", reason: "Its run is active." };
  });
}

export function terminalizeCarrier(site: Authority, topic: string, reason: string): Carrier {
  return steer(site, topic, (carrier) => {
    refuseIfActive(site, carrier);
    return { type: "carrier.moved", state: "terminalized", reason };
  });
}

function steer(site: Authority, topic: string, decide: (carrier: Carrier) => CarrierEvent): Carrier {
  return site.journal.transaction(() => {
    const carrier = findCarrier(site, topic);
    if (!isCarrying(carrier))
      throw refusal(
        `The carrier of "${topic}" has ended as ${carrier.state}.`,
        "Start another, if there is more to prepare.",
      );
    return writeCarrier(site, topic, decide(carrier));
  });
}

function refuseIfActive(site: Authority, carrier: Carrier): void {
  if (isRunActive(site, carrier))
    throw refusal(
      `The run of "${carrier.topic}" is active.`,
      "Promote the carrier. To stop the run, use `pawl cancel`.",
    );
}

function refusal(message: string, fix: string): InputError {
  return new InputError({ message, fix }, "refused");
}
