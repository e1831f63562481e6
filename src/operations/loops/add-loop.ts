import type { Session } from "../../app/session.ts";
import { InputError } from "../../core/errors.ts";
import type { LoopSpec } from "../../loops/loop.ts";
import { noteRunbook } from "../../loops/runbook/note-runbook.ts";
import { loadRunbookText, readRunbook } from "../../loops/runbook/read-runbook.ts";
import { scaffoldRunbook } from "../../loops/runbook/scaffold-runbook.ts";
import { register } from "../../loops/steer-loop.ts";
import { countLoops, readLoop } from "../../loops/store/loop-queries.ts";
import { updateLoop } from "../../loops/store/update-loop.ts";
import { defineOperation } from "../operation.ts";
import { loopView } from "../views/loop-view.ts";
import { addOptions, readSpec } from "./read-loop-spec.ts";
import { viewLoop } from "./view-loops.ts";

const MOST_LOOPS = 10_000;

export const loopAdd = defineOperation({
  name: "loop.add",
  summary: "Register a loop, or change one, and scaffold its runbook",
  authority: "operator",
  input: addOptions,
  output: loopView,
  async run(options, session) {
    const now = Date.now();
    const { root } = session.place;
    const spec = await readSpec(session, options, now);
    const known = readLoop(session.journal, options.name);
    if (known?.isRetired !== false && countLoops(session.journal) >= MOST_LOOPS)
      throw new InputError({ message: `There are ${MOST_LOOPS} loops, the limit.`, fix: "Tear one down." });

    const name = known?.name ?? options.name;
    const timeout = spec.body.kind === "command" ? options.timeout : undefined;
    const isScaffolded = loadRunbookText(root, name) !== undefined;
    if (isScaffolded && timeout !== undefined) refuseOtherTimeout(session, name, spec, timeout);

    const loop = register(session.createJournal(), name, spec, now);
    scaffoldRunbook(root, loop, now, {
      intent: options.intent,
      values: timeout === undefined ? {} : { timeout },
    });
    const runbook = readRunbook(root, loop, now);
    return viewLoop(
      session,
      updateLoop(session.journal, name, now, (current) => noteRunbook(current, runbook)),
    );
  },
});

/** The runbook is the operator's, so a flag never overwrites it, and must not seem to. */
function refuseOtherTimeout({ place }: Session, name: string, spec: LoopSpec, timeout: number): void {
  const { file, values } = readRunbook(place.root, { ...spec, name }, Date.now());
  if (values.timeout === timeout) return;
  throw new InputError({
    file,
    message: "The runbook has another timeout.",
    fix: "Drop --timeout, and edit it there.",
  });
}
