import type { Problem } from "../../core/errors.ts";
import type { Notice } from "../../outbox/notice.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import type { Session } from "../session.ts";

// What asks for a person, or tells of trouble, is how a block gets lifted.
const ALWAYS_SENT: Notice["kind"][] = ["gate", "reminder", "failure"];

/** The guard on outbound sends: why a notice must wait for a window's duty, if it must. */
export async function findWindowHold(
  session: Session,
  { scope, kind }: Notice,
): Promise<Problem | undefined> {
  if (scope.startsWith("window:") || ALWAYS_SENT.includes(kind)) return undefined;
  const duties = listOpenWindows(session.journal).flatMap(({ charter }) => charter.duties);
  if (!duties.some(({ failureAction }) => failureAction === "block-send")) return undefined;
  const { blocks, objections } = await (await import("./guard-action.ts")).guardAction(session, "send");
  return blocks ? { message: `It is held. ${objections[0]?.message}`, fix: "Prove that duty." } : undefined;
}
