import * as z from "zod";
import { checkOptions, overrideConfig, runOptions, selectionOptions } from "../../app/options.ts";
import { chooseChecks } from "../../app/preflight/choose-checks.ts";
import { findUsersBranch } from "../../app/preflight/choose-target.ts";
import { preflight } from "../../app/preflight/preflight.ts";
import { openPlan } from "../../app/runs/open-plan.ts";
import { loadConfig } from "../../config/load-config.ts";
import { openRepository } from "../../git/repository.ts";
import { defineOperation } from "../operation.ts";
import { planView, viewPlan } from "../views/plan-view.ts";

export const checkPlan = defineOperation({
  name: "plan.check",
  summary: "Read a plan and list its tasks, checks and warnings.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ ...selectionOptions.shape, ...checkOptions.shape }),
  output: planView,
  async run(options, session) {
    // A plan can be read anywhere; only the repository's checks need a repository.
    const place = session.findPlace();
    const opened = await openPlan(session.folder, place?.root, options);
    if (place === undefined)
      return viewPlan(opened, { checks: (options.check ?? []).map((command) => ({ command })) });

    const repository = await openRepository(place);
    const config = overrideConfig(await loadConfig(place.root), options);
    return viewPlan(
      opened,
      await chooseChecks(repository, config, config.onto ?? (await findUsersBranch(repository))),
    );
  },
});

/** Preflight as `pawl run` does it, short of running any command. */
export const rehearseRun = defineOperation({
  name: "run.dry",
  summary: "Show what a run of a plan would do, without starting it.",
  authority: "anyone",
  readOnly: true,
  input: runOptions,
  output: planView,
  async run(options, session, { notify }) {
    const { opened, choices } = await preflight(session, options, { notify });
    return viewPlan(opened, choices.commands);
  },
});
