import * as z from "zod";
import type { Host } from "../app/host.ts";
import type { Session } from "../app/session.ts";
import { loadConfig } from "../config/load-config.ts";
import { InputError } from "../core/errors.ts";
import { findRun } from "../engine/store/run-queries.ts";
import type { Journal } from "../journal/journal.ts";
import type { PullDesk } from "../pulls/desk.ts";
import type { Pull } from "../pulls/pull.ts";
import { findPull, listPulls } from "../pulls/pull-store.ts";
import { defineOperation } from "./operation.ts";
import { type PullView, pullView, viewPull } from "./views/pull-view.ts";

export const prList = defineOperation({
  name: "pr.list",
  summary: "List the runs' pull requests as they were last seen, without asking GitHub",
  authority: "anyone",
  readOnly: true,
  input: z.object({ all: z.boolean().default(false) }),
  output: z.object({ pullRequests: z.array(pullView) }),
  run: (filter, { journal }) => ({ pullRequests: listPulls(journal, filter).map(viewPull) }),
});

export const prWatch = defineOperation({
  name: "pr.watch",
  summary: "Follow a run's pull request through CI, revising and merging as the config allows",
  authority: "caller",
  lasting: "work",
  input: z.object({ run: z.string().optional(), wait: z.boolean().default(true) }),
  output: pullView,
  async run({ run: name, wait }, session, host) {
    const { run } = choosePull(session.journal, name);
    const { unblockPull, watchPull } = await import("../pulls/advance-pull.ts");
    return atDesk(session, host, run, async (desk) => {
      unblockPull(desk, run);
      await watchPull(desk, run, wait);
    });
  },
});

export const prAdvance = defineOperation({
  name: "pr.advance",
  summary: "Take the steps that are due for a run's pull request, as the scheduler does",
  authority: "caller",
  lasting: "work",
  input: z.object({ run: z.string() }),
  output: pullView,
  async run(input, session, host) {
    const { run } = findPull(session.journal, input.run);
    const { advancePull } = await import("../pulls/advance-pull.ts");
    return atDesk(session, host, run, (desk) => advancePull(desk, run));
  },
});

/** By default the latest that is open or, failing that, the latest. */
function choosePull(journal: Journal, run: string | undefined): Pull {
  if (run !== undefined) return findPull(journal, findRun(journal, run).id);
  const pull = listPulls(journal, { all: false })[0] ?? listPulls(journal, { all: true })[0];
  if (pull !== undefined) return pull;
  const fix = "Start one with `pawl run PLAN --land pr`.";
  throw new InputError({ message: "No run has a pull request.", fix }, "not-found");
}

/** Its notices are delivered meanwhile. */
async function atDesk(
  session: Session,
  host: Host,
  run: string,
  work: (desk: PullDesk) => Promise<unknown>,
): Promise<PullView> {
  const { openPullDesk } = await import("../app/pulls/open-pull-desk.ts");
  const { deliverDuring, openRouter } = await import("../app/notices/notify.ts");
  const desk = await openPullDesk(session, host, host.catchInterrupt());
  const router = openRouter(session, await loadConfig(session.place.root));
  await deliverDuring(session, router, host, () => work(desk), [
    findPull(session.journal, run).notices?.scope ?? run,
  ]);
  return viewPull(findPull(session.journal, run));
}
