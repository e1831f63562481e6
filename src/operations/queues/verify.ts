import { verifyQueues } from "../../app/queues/verify-queues.ts";
import { defineOperation } from "../operation.ts";
import { findingsView, viewFindings } from "../views/findings-view.ts";
import { queueChoice } from "./queue-options.ts";

export const verify = defineOperation({
  name: "verify",
  summary: "Check the queues' config and records.",
  authority: "anyone",
  readOnly: true,
  replays: true,
  input: queueChoice,
  output: findingsView,
  run: async (choice, session) => viewFindings(await verifyQueues(session, choice)),
});
