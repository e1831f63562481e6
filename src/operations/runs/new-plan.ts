import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { agentOptions } from "../../app/options.ts";
import { commissionDraft } from "../../app/runs/commission-draft.ts";
import { InputError } from "../../core/errors.ts";
import { draftPlan } from "../../plans/draft/draft-plan.ts";
import { type Draft, type Drafter, saveDraft } from "../../plans/draft/redraft.ts";
import { defineOperation } from "../operation.ts";
import { describeUsage } from "../views/describe-event.ts";
import { planView } from "../views/plan-view.ts";
import { checkPlan } from "./check-plan.ts";

export const newPlan = defineOperation({
  name: "plan.new",
  summary: "Have an agent draft a plan from a brief.",
  authority: "caller",
  lasting: "work",
  input: z.object({
    ...agentOptions.shape,
    brief: z.string().trim().min(1),
    output: z.string().min(1).default("plan.md"),
  }),
  output: z.object({ file: z.string(), problems: z.string().optional(), plan: planView.optional() }),
  async run(request, session, host) {
    const planFile = resolve(session.folder, request.output);
    if (existsSync(planFile))
      throw new InputError({
        file: request.output,
        message: "It exists already.",
        fix: "Name another file with --output.",
      });

    if (/\.(json|ya?ml)$/i.test(planFile))
      throw new InputError({
        file: request.output,
        message: "The agent drafts a plan in Markdown.",
        fix: "Name a .md file with --output.",
      });

    const draftWith = (drafter: Drafter): Promise<Draft> => draftPlan(drafter, request.brief, request.output);
    const { text, problems, usage } = await commissionDraft(session, { ...request, draftWith }, host);
    host.notify(describeUsage(usage));
    const file = saveDraft(planFile, { text, problems });
    if (problems !== undefined) return { file, problems };
    return { file, plan: await checkPlan.run({ plan: file, checks: true }, session, host) };
  },
});
