import { enforce, readMode } from "../../windows/enforcement/enforce.ts";
import type { GuardedAction, Mode } from "../../windows/enforcement/enforcement.ts";
import { decideOnAction, objectToAction } from "../../windows/ledger/guard-action.ts";
import { isLive, type Objection } from "../../windows/ledger/window.ts";
import { isFromHere } from "../../windows/machine.ts";
import { observeWindow } from "../../windows/observe/observe-window.ts";
import { refuseWith } from "../../windows/steer-window.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import type { Session } from "../session.ts";
import { openSite } from "./open-site.ts";

interface Ruling {
  mode: Mode;
  /** In a dry run there may be objections, and still no block. */
  blocks: boolean;
  objections: Objection[];
}

/** Asks each live window about an action, and records each answer in the shadow audit. */
export async function guardAction(session: Session, action: GuardedAction): Promise<Ruling> {
  const { journal, places } = session;
  const ruling: Ruling = { mode: readMode({ journal, places }, Date.now()), blocks: false, objections: [] };
  const windows =
    ruling.mode === "off"
      ? []
      : listOpenWindows(journal).filter((each) => isLive(each.state) && isFromHere(places, each));
  for (const { id } of windows) {
    const site = await openSite(session, id);
    const evaluation = await observeWindow(site);
    const { blocks } = enforce(site, decideOnAction(evaluation, action), evaluation.facts.now);
    ruling.blocks ||= blocks;
    for (const objection of objectToAction(evaluation, action))
      ruling.objections.push({ ...objection, message: `Window ${id}: ${objection.message}` });
  }
  return ruling;
}

export async function refuseIfBlocked(session: Session, action: GuardedAction): Promise<void> {
  const { blocks, objections } = await guardAction(session, action);
  if (blocks)
    throw refuseWith(objections, "Prove the duty, or close the window. `pawl window status` says how.");
}
