import { resolve } from "node:path";
import * as z from "zod";
import type { Session } from "../../app/session.ts";
import type { CharterRequest } from "../../windows/charter/charter.ts";

export const pathInput = z.string().min(1).max(4096);

export const charterInput = z.object({
  charter: pathInput,
  plan: pathInput.optional(),
  tenets: z.array(pathInput).optional(),
});

/** A charter can be read anywhere. Outside a repository, its paths are relative to the start folder. */
export function requestCharter(
  session: Session,
  { charter, plan, tenets }: z.output<typeof charterInput>,
): CharterRequest {
  const locate = (path: string): string => resolve(session.folder, path);
  return {
    file: locate(charter),
    root: session.findPlace()?.root ?? session.folder,
    plan: plan === undefined ? undefined : locate(plan),
    tenets: tenets?.map(locate),
  };
}
