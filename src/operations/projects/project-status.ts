import * as z from "zod";
import { chooseProject, surveyProject } from "../../app/projects/survey-project.ts";
import { projectNameSchema } from "../../projects/project-names.ts";
import { defineOperation } from "../operation.ts";
import { projectView, viewProject } from "../views/project-view.ts";

export const projectStatus = defineOperation({
  name: "project.status",
  authority: "anyone",
  input: z.object({ project: projectNameSchema.optional() }),
  output: projectView,
  run: async ({ project }, session) =>
    viewProject(await surveyProject(session, chooseProject(session, project))),
});
