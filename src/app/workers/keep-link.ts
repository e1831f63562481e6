import { InputError } from "../../core/errors.ts";
import { listTasks } from "../../engine/store/run-queries.ts";
import type { Repository } from "../../git/repository.ts";
import { type Link, recallLink, rememberLink } from "../../remote/link.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";

/** The link that a run cannot end without, as workers have attempts of its. */
export function findBindingLink(session: Session, run: string): Link | undefined {
  return hasOpenAttempt(session, run) ? recallLink(session.places, run) : undefined;
}

/** An open attempt can be adopted only where it began. */
export function refuseMove(session: Session, run: string, link: Link | undefined): void {
  const earlier = recallLink(session.places, run);
  // The server may have moved, so its address plays no part.
  const isSamePlace = (["namespace", "taskQueue", "remote"] as const).every(
    (key) => earlier?.[key] === link?.[key],
  );
  if (isSamePlace || !hasOpenAttempt(session, run)) return;
  const [where, how] =
    earlier === undefined
      ? ["this machine", "without Temporal"]
      : [`the workers of ${earlier.taskQueue}`, `with --temporal ${earlier.address}, as before`];
  throw new InputError({
    message: `Run ${run} has attempts that are still open on ${where}.`,
    fix: `Run it ${how}, or end them with \`pawl cancel ${run}\`.`,
  });
}

/** Notes where a run's attempts go from now on. A crash may have left refs on a remote that it no longer uses. */
export async function keepLink(
  { places }: Session,
  { run, link, repository }: { run: string; link: Link | undefined; repository: Repository },
  notify: Host["notify"],
): Promise<void> {
  const earlier = recallLink(places, run);
  if (earlier !== undefined && earlier.remote !== link?.remote) {
    const { Exchange } = await import("../../remote/exchange.ts");
    const { channelOf } = await import("../../remote/coordinator/post.ts");
    await new Exchange(repository, earlier.remote, channelOf(places, run)).clear(notify);
  }
  rememberLink(places, run, link);
}

function hasOpenAttempt({ journal }: Session, run: string): boolean {
  return listTasks(journal, run).some(({ isAttemptOpen }) => isAttemptOpen);
}
