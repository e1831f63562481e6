import * as z from "zod";
import { requireCharter } from "../../windows/charter/load-charter.ts";
import { recordSimulation, simulateCharter } from "../../windows/enforcement/simulate-charter.ts";
import type { Simulated } from "../../windows/enforcement/simulate-window.ts";
import { WINDOW_STATES } from "../../windows/ledger/window.ts";
import { defineOperation } from "../operation.ts";
import { charterInput, requestCharter } from "./charter-request.ts";

const ending = z.object({ outcome: z.enum(WINDOW_STATES), summary: z.string() });

const simulationView = z.object({
  id: z.string(),
  sound: z.boolean(),
  ...ending.shape,
  instances: z.int(),
  omissions: z.array(
    ending.extend({
      duty: z.string(),
      instance: z.string().optional(),
      statement: z.string(),
      blocked: z.boolean(),
    }),
  ),
  /** Whether it is now the shadow audit's synthetic life cycle. */
  recorded: z.boolean(),
});
export type SimulationView = z.output<typeof simulationView>;

export const simulate = defineOperation({
  name: "window.simulate",
  summary: "Run a charter on a fake clock, with every proof and then without each duty's in turn.",
  authority: "anyone",
  input: charterInput,
  output: simulationView,
  async run(input, session) {
    const now = Date.now();
    const simulation = simulateCharter(await requireCharter(requestCharter(session, input), now), now);
    const { whole, omissions, isSound } = simulation;
    const plane = session.findPlace() && { journal: session.createJournal(), places: session.places };
    return {
      id: whole.window.id,
      sound: isSound,
      ...viewEnding(whole),
      instances: whole.instances,
      omissions: omissions.map((each) => ({
        duty: each.duty.id,
        instance: each.omitted,
        statement: each.duty.statement,
        blocked: each.isBlocked,
        ...viewEnding(each),
      })),
      recorded: plane !== undefined && recordSimulation(plane, simulation, now),
    };
  },
});

function viewEnding({ window }: Simulated): z.output<typeof ending> {
  return { outcome: window.state, summary: window.summary };
}
