import type { Pull } from "../../pulls/pull.ts";
import { readPull } from "../../pulls/pull-store.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";

/** Takes a run's pull request, if it has one, as far as it goes: with `waits`, through its CI. */
export async function followPull(
  session: Session,
  host: Host,
  { run, waits, interrupt }: { run: string; waits: boolean; interrupt: AbortSignal },
): Promise<Pull | undefined> {
  if (readPull(session.journal, run) === undefined) return undefined;
  const { watchPull } = await import("../../pulls/advance-pull.ts");
  const { openPullDesk } = await import("./open-pull-desk.ts");
  return watchPull(await openPullDesk(session, host, interrupt), run, waits);
}
