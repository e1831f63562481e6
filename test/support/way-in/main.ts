// The smallest way in, as a program: it hands the engine one task, or steers it, as the order in its argument says.

import { chooseAgents } from "../../../src/app/preflight/choose-agents.ts";
import { checkCommit } from "../../../src/app/runs/check-commit.ts";
import { runEngine } from "../../../src/app/runs/run-engine.ts";
import { Session } from "../../../src/app/session.ts";
import { runLockFile } from "../../../src/config/places.ts";
import { runIdOf } from "../../../src/engine/run-names.ts";
import { amendTask, supersedeTask } from "../../../src/engine/steer-task.ts";
import { loadRun } from "../../../src/engine/store/run-queries.ts";
import { startSupervisor } from "../../../src/engine/transport/start-supervisor.ts";
import { requireOperator } from "../../../src/gates/operator.ts";
import { openRepository } from "../../../src/git/repository.ts";
import { withLock } from "../../../src/journal/lock.ts";

const { verb, spec, config = {}, choices, evidence } = JSON.parse(process.argv[2]);
const session = new Session(process.cwd());
const home = { journal: session.createJournal(), places: session.places };
const place = { source: spec?.id ?? "", target: "main" };
const run = runIdOf(place.source, place.target);
const interrupt = new AbortController().signal;

async function runTask() {
  const crew = await chooseAgents(config, {}, [spec]);
  const repository = await openRepository(session.place);
  const supervisor = startSupervisor(home.places);
  const start = { ...place, repository, supervisor, interrupt, operator: requireOperator(home.places) };
  await runEngine(session, { onEvent() {} } as never, {
    ...start,
    specs: () => [spec],
    choices: { config, crew, ...choices },
  }).finally(() => supervisor.close());
}

const VERBS = {
  run: () => withLock(runLockFile(home.places, run), runTask),
  amend: () => amendTask(home, run, spec),
  supersede: () => supersedeTask(home, run, spec.id, "Another task replaced it."),
  check: () => checkCommit(session, { config }, evidence, interrupt),
};

const result = await VERBS[verb]();
const saved = loadRun(home.journal, run);
const events = home.journal.read(evidence?.stream ?? run).map(({ event }) => event);
process.stdout.write(
  JSON.stringify({ result, outcome: saved?.run.ending?.outcome, task: saved?.tasks[0], events }),
);
