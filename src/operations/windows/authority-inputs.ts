import { resolve } from "node:path";
import * as z from "zod";
import { locatePlan } from "../../app/runs/locate-plan.ts";
import type { Session } from "../../app/session.ts";
import {
  type Component,
  type OpenAuthority,
  openAuthority,
  refuseForeign,
} from "../../app/windows/open-authority.ts";
import { JOURNAL_SOURCE } from "../../windows/admission/corpus.ts";
import type { Charter, CharterRequest } from "../../windows/charter/charter.ts";
import { charterInput, requestCharter } from "./charter-request.ts";
import { callerInput } from "./window-inputs.ts";

export const name = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, "It must be 1 to 64 letters, digits, dots or dashes");

/** What a charter's digest is made from. */
export const packageInput = callerInput.extend(charterInput.shape);

export const issueView = z.object({
  code: z.string(),
  path: z.string(),
  message: z.string(),
  fix: z.string(),
});

/** A charter may name an agent and a scope of its own, so it is read before the caller is judged. Nothing is written. */
export async function openPackage(
  session: Session,
  input: z.output<typeof packageInput>,
  ...needs: Component[]
): Promise<{ authority: OpenAuthority; charter: Charter; request: CharterRequest }> {
  const authority = await openAuthority(session, {}, ...needs);
  const { requireCharter } = await import("../../windows/charter/load-charter.ts");
  const find = (path: string): string => locatePlan(session.folder, path);
  const request = requestCharter(session, {
    ...input,
    charter: find(input.charter),
    plan: input.plan && find(input.plan),
  });
  const charter = await requireCharter(request, Date.now());
  const { agentId = authority.settings.agentId, scope = authority.settings.scope } = charter.settings;
  refuseForeign({ agentId, scope }, input);
  return { authority, charter, request };
}

export function locateHistory({ folder }: Session, history = JOURNAL_SOURCE): string {
  return history === JOURNAL_SOURCE ? history : resolve(folder, history);
}
