import { CARRIER_PREFIX, type Carrier } from "../../windows/preparation/carrier-record.ts";
import { carry } from "../../windows/preparation/carry.ts";
import { startDetached } from "../detached/start-detached.ts";
import type { Host } from "../host.ts";
import { audienceOf, deliverDuring, openRouter } from "../notify.ts";
import { runOptions } from "../options.ts";
import { Session } from "../session.ts";
import type { OpenAuthority } from "./open-authority.ts";

/** Returns once the carrier's own process holds its lock. */
export function launchCarrier(session: Session, topic: string): Promise<unknown> {
  return startDetached(session, { operation: "window.preparation.carry", input: { topic } });
}

/** Wires a carrier to the agent, the outbox and `window open`, and runs it to its end. */
export function runCarrier(
  session: Session,
  authority: OpenAuthority,
  { topic, opening }: Carrier,
  host: Host,
): Promise<Carrier> {
  const options = runOptions.partial().parse(opening);
  const router = openRouter(session, authority.config, options.notifyCommand);

  async function ask(prompt: string, signal: AbortSignal): Promise<string> {
    const { commissionDraft } = await import("../commission-draft.ts");
    // A session of its own, as a draft opens the journal afresh.
    const own = new Session(session.folder);
    const request = { ...options, output: `the preparation of ${topic}` };
    const draft = await commissionDraft(
      own,
      { ...request, draftWith: async (drafter) => ({ text: await drafter.ask(prompt) }) },
      { ...host, catchInterrupt: () => signal },
    ).finally(() => own.close());
    return draft.text;
  }

  const site = {
    ...authority,
    audience: audienceOf(authority.config, options),
    ask,
    openWindow: (input: unknown) => startDetached(session, { operation: "window.open", input }),
    catchInterrupt: host.catchInterrupt,
  };
  return deliverDuring(session, router, host, () => carry(site, topic), [CARRIER_PREFIX + topic]);
}
