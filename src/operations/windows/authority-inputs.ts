import { resolve } from "node:path";
import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { JOURNAL_SOURCE } from "../../windows/admission/corpus.ts";
import type { Charter } from "../../windows/charter/charter.ts";
import { charterInput, requestCharter } from "./charter-request.ts";
import { listInput } from "./window-inputs.ts";

export const text = z.string().trim().min(1).max(4096);
export const name = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, "It must be 1 to 64 letters, digits, dots or dashes");

/** What a charter's digest is made from. */
export const packageInput = listInput.extend(charterInput.shape);

export const issueView = z.object({
  code: z.string(),
  path: z.string(),
  message: z.string(),
  fix: z.string(),
});

export async function compilePackage(
  session: Session,
  input: z.output<typeof packageInput>,
): Promise<Charter> {
  const { requireCharter } = await import("../../windows/charter/load-charter.ts");
  return requireCharter(requestCharter(session, input), Date.now());
}

export function locateHistory({ folder }: Session, history = JOURNAL_SOURCE): string {
  return history === JOURNAL_SOURCE ? history : resolve(folder, history);
}
