import { loadConfig } from "../../config/load-config.ts";
import { runLockFile } from "../../config/places.ts";
import { readRun } from "../../engine/store/run-queries.ts";
import { isLocked } from "../../journal/lock.ts";
import { decideStep } from "../../pulls/decide-step.ts";
import { findNextPoll, pollPulls } from "../../pulls/poll-pulls.ts";
import { isSameStanding } from "../../pulls/pull.ts";
import { pullSettingsOf } from "../../pulls/pull-settings.ts";
import { listPulls } from "../../pulls/pull-store.ts";
import type { Chore, ChoreSource } from "../scheduler/chore.ts";

/** One poll for the whole repository, and a child for each pull request that has a step to take. */
export const pullChores: ChoreSource = {
  name: "pulls",
  async list({ session: { journal, places, place }, now }) {
    const pulls = listPulls(journal, { all: false });
    if (pulls.length === 0) return [];
    const config = await loadConfig(place.root);
    const settings = pullSettingsOf(config);

    const steps = pulls.flatMap((pull): Chore[] => {
      const decision = decideStep({ pull, run: readRun(journal, pull.run), settings, now });
      const isAtRest = decision.do === "rest" && isSameStanding(decision, pull.standing);
      const dueAt = isAtRest ? pull.obstacle?.retryAt : pull.updatedAt;
      if (dueAt === undefined || isLocked(runLockFile(places, pull.run))) return [];
      const order = { operation: "pr.advance", input: { run: pull.run } };
      return [{ id: `pull:${pull.run}`, dueAt, order, isUrgent: decision.do === "rest" }];
    });

    const poller = { journal, places, settings, now: Date.now };
    const dueAt = findNextPoll(poller);
    if (dueAt === undefined) return steps;
    async function perform(): Promise<void> {
      const { connectGitHub } = await import("../../trackers/github/github-client.ts");
      await pollPulls({ ...poller, client: await connectGitHub({ config, places, root: place.root }) });
    }
    return [...steps, { id: "pulls:poll", dueAt, perform }];
  },
};
