import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { commissionPlan } from "../app/commission-plan.ts";
import { agentOptions } from "../app/options.ts";
import { InputError } from "../core/errors.ts";
import { checkPlan } from "./check-plan.ts";
import { defineOperation } from "./operation.ts";
import { describeUsage } from "./views/describe-event.ts";
import { planView } from "./views/plan-view.ts";

export const newPlan = defineOperation({
  name: "plan.new",
  authority: "operator",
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

    const { text, problems, usage } = await commissionPlan(session, request, host);
    host.notify(describeUsage(usage));
    // An unsound draft is kept too, as it was paid for, but never under the plan's name.
    const file = problems === undefined ? planFile : `${planFile}.rejected`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: problems === undefined ? "wx" : "w" });
    if (problems !== undefined) return { file, problems };
    return { file, plan: await checkPlan.run({ plan: file, checks: true }, session, host) };
  },
});
