import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { installedAgents } from "../../agents/registry.ts";
import { agentOptions, overrideConfig } from "../../app/options.ts";
import { commissionDraft } from "../../app/runs/commission-draft.ts";
import { loadConfig } from "../../config/load-config.ts";
import { InputError } from "../../core/errors.ts";
import { type Draft, type Drafter, saveDraft } from "../../plans/draft/redraft.ts";
import { projectNameSchema } from "../../projects/name-schema.ts";
import { specFileOf } from "../../projects/project-names.ts";
import { draftSpec, skeletonOf } from "../../projects/spec/draft-spec.ts";
import { guessType, PROJECT_TYPES } from "../../projects/spec/project-types.ts";
import { defineOperation } from "../operation.ts";
import { describeUsage } from "../views/describe-event.ts";

export const projectIntake = defineOperation({
  name: "project.intake",
  summary: "Draft a project's spec from a brief.",
  authority: "caller",
  lasting: "work",
  input: z.object({
    ...agentOptions.shape,
    name: projectNameSchema,
    brief: z.string().refine((brief) => brief.trim() !== "", "it is empty"),
    type: z.enum(["auto", ...PROJECT_TYPES]).default("auto"),
    skeleton: z.boolean().default(false),
  }),
  output: z.object({
    name: z.string(),
    file: z.string(),
    type: z.enum(PROJECT_TYPES),
    isSkeleton: z.boolean(),
    /** What is wrong with the agent's last draft. */
    problems: z.string().optional(),
  }),
  async run(request, session, host) {
    const { name, brief } = request;
    const { root } = session.place;
    const file = specFileOf(name);
    if (existsSync(join(root, file)))
      throw new InputError({ file, message: "It exists already.", fix: "Edit it, or pass another --name." });

    const type = request.type === "auto" ? guessType(brief) : request.type;
    const { agent } = overrideConfig(await loadConfig(root), request);
    if (request.skeleton || (agent === undefined && installedAgents().length === 0)) {
      const saved = saveDraft(join(root, file), skeletonOf({ file, brief, type }));
      return { name, file: saved, type, isSkeleton: true };
    }

    const draftWith = (drafter: Drafter): Promise<Draft> => draftSpec(drafter, { file, brief, type });
    const draft = await commissionDraft(session, { ...request, output: file, draftWith }, host);
    host.notify(describeUsage(draft.usage));
    return {
      name,
      file: saveDraft(join(root, file), draft),
      type,
      isSkeleton: false,
      problems: draft.problems,
    };
  },
});
