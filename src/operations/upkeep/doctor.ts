import * as z from "zod";
import { examine } from "../../app/upkeep/examine.ts";
import { defineOperation } from "../operation.ts";
import { findingsView, viewFindings } from "../views/findings-view.ts";

export const doctor = defineOperation({
  name: "doctor",
  summary: "Check git, agents, config, disk, locks and the journal.",
  authority: "anyone",
  readOnly: true,
  replays: true,
  input: z.object({}),
  output: findingsView,
  run: async (_input, session) => viewFindings(await examine(session)),
});
