import { hostname } from "node:os";
import { loadConfig } from "../../config/load-config.ts";
import { lockFile } from "../../config/places.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { mirrorOf, runIdOf } from "../../engine/run-names.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { listTasks, readRun, readTask } from "../../engine/store/run-queries.ts";
import { tryLock } from "../../journal/lock.ts";
import type { BodyContext, BodyResult } from "../../loops/body.ts";
import { runIntake } from "../../loops/intake/run-intake.ts";
import type { Progress, Workshop } from "../../loops/intake/workshop.ts";
import type { Section } from "../../loops/runbook/outline.ts";
import { hasEnded, REVISION_PREFIX } from "../../pulls/pull.ts";
import { readPull } from "../../pulls/pull-store.ts";
import { readSpecs } from "../../pulls/revisions.ts";
import { openTracker } from "../../trackers/open-tracker.ts";
import { type Item, refOf } from "../../trackers/tracker.ts";
import { followPull } from "../pulls/follow-pull.ts";
import { cancelRun } from "../runs/cancel-run.ts";
import { runUnderLock } from "../runs/run-engine.ts";
import { clearRun } from "./clear-run.ts";
import { hasCrashed, readItemProgress, readPullProgress } from "./item-progress.ts";
import { awaitPull } from "./pull-result.ts";
import { explainStop, isQuestion } from "./read-run.ts";
import { boundChoices, boundSpec, type Worksite } from "./worksite.ts";

const UNCHECKED: Progress = {
  is: "blocked",
  why: "nothing could prove the work",
  detail: "Which command shows that this is done? Comment with a line such as: Acceptance: `npm test`",
};

/** Builds the tracker's ready items, each as a run of its own. */
export async function workOnIntake(
  site: Worksite,
  context: BodyContext,
  sections: Section[],
): Promise<BodyResult> {
  const { session, host, flags } = site;
  const { journal, places, place } = session;
  const config = await loadConfig(place.root);
  const tracker = await openTracker({ config, journal, places, root: place.root, now: context.now });
  const sourceOf = ({ id }: Item): string => `${config.tracker === "github" ? "issue" : "item"}:${id}`;
  // A loop's target is pinned when it is added.
  const { onto = "" } = flags;
  const target = (flags.land ?? config.land) === "pr" ? mirrorOf(onto) : onto;
  const runOf = (item: Item): RunRecord | undefined => readRun(journal, runIdOf(sourceOf(item), target));

  const workshop: Workshop = {
    owner: digestOf([hostname(), places.state, context.loop], 12),
    lock: ({ id }) => tryLock(lockFile(places, `item-${id}`)),
    build: (item, spec) => build(site, { item, spec, source: sourceOf(item), loop: context.loop, sections }),
    findWait(item, task) {
      const run = runOf(item);
      return run && readTask(journal, run.id, task) && awaitsWord(run) ? explainStop(run) : undefined;
    },
    async review(item) {
      const pull = await followPull(session, host, {
        run: runOf(item)?.id ?? "",
        waits: false,
        interrupt: context.signal,
      });
      return pull && hasEnded(pull) ? readPullProgress(site, item, pull) : undefined;
    },
    async setAside(item) {
      const run = runOf(item);
      if (run !== undefined && isUnfinished(run)) await cancelRun(session, run, host);
    },
  };
  return runIntake({ tracker, workshop, context });
}

/** A question goes onto the item, and a budget may have been renewed, so those runs are started again. */
function awaitsWord({ ending, gates }: RunRecord): boolean {
  const isStanding = ({ gate, answer }: RunRecord["gates"][string]): boolean =>
    answer === undefined && isQuestion(gate) && gate.kind !== "needs-input" && gate.kind !== "budget";
  return ending?.outcome === "waiting" && Object.values(gates).every(isStanding);
}

interface Job {
  item: Item;
  spec: TaskSpec;
  source: string;
  loop: string;
  sections: Section[];
}

async function build(site: Worksite, { item, spec, ...job }: Job): Promise<Progress> {
  const { session, host, values } = site;
  const cleared = await clearRun(site, job);
  const { run } = cleared;
  const { commands, pull } = cleared.choices;
  if (commands?.checks.length === 0 && spec.contract.checks.length === 0) return UNCHECKED;

  // Only an item with an address is one that GitHub knows by that number.
  const choices = {
    ...boundChoices(cleared.choices, values),
    pull: pull && { ...pull, item: item.url && refOf(item) },
  };
  const earlier = listUnmerged(site, run, spec);
  const specs = [...earlier, { ...boundSpec(spec, values), needs: earlier.map(({ id }) => id) }];
  if (!isSettled(site, run, spec)) await runUnderLock(session, host, { ...cleared, specs, choices });
  return readItemProgress(site, item, { run, task: spec.id, pull: await awaitPull(site, run) });
}

/** The earlier rounds whose commits wait in the item's pull request, for this one to add to. */
function listUnmerged({ session: { journal } }: Worksite, run: string, spec: TaskSpec): TaskSpec[] {
  const pull = readPull(journal, run);
  if (pull?.head === undefined || pull.standing.state === "merged") return [];
  const held = listTasks(journal, run).filter(
    ({ id, commit, state }) => id !== spec.id && commit !== undefined && state !== "landed",
  );
  return readSpecs(journal, run).filter(
    ({ id }) => !id.startsWith(REVISION_PREFIX) && held.some((task) => task.id === id),
  );
}

/** A tick died after the run had its answer. A new start would pay for a fresh ladder, or ask again. */
function isSettled({ session: { journal } }: Worksite, run: string, spec: TaskSpec): boolean {
  const task = readTask(journal, run, spec.id);
  const record = readRun(journal, run);
  if (task?.digest !== spec.digest || record === undefined) return false;
  const isProposed = task.state === "integrated" && readPull(journal, run)?.head?.commit === record.head?.tip;
  return (
    !isUnfinished(record) &&
    (isProposed || task.state === "canceled" || (task.state === "quarantined" && !hasCrashed(task)))
  );
}
