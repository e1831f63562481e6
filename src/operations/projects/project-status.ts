import * as z from "zod";
import { chooseProject, surveyProject } from "../../app/projects/survey-project.ts";
import { projectNameSchema } from "../../projects/name-schema.ts";
import { defineOperation } from "../operation.ts";
import { projectView, viewProject } from "../views/project-view.ts";

export const projectStatus = defineOperation({
  name: "project.status",
  summary: "Show a project's requirements against their evidence.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ project: projectNameSchema.optional() }),
  output: projectView,
  run: async ({ project }, session) =>
    viewProject(await surveyProject(session, chooseProject(session, project))),
});
