import * as z from "zod";
import { startWorker, workerOptions } from "../../app/workers/start-worker.ts";
import { defineOperation } from "../operation.ts";

/** Not in the registry: like the server, a worker is a process that a person starts on a machine. */
export const worker = defineOperation({
  name: "worker",
  summary: "Run agents and checks for a coordinator, until stopped.",
  authority: "operator",
  input: workerOptions,
  output: z.object({ name: z.string() }),
  run: async (options, session, host) => ({ name: await startWorker(session, options, host) }),
});
