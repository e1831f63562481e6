import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, onTestFinished, vi } from "vitest";
import { SILENT_HOST } from "../../../src/app/host.ts";
import { openJournal } from "../../../src/app/session.ts";
import { driverLockFile } from "../../../src/app/windows/driver-state.ts";
import { placesOf } from "../../../src/config/places.ts";
import { parseDuration } from "../../../src/core/duration.ts";
import { type Lock, tryLock } from "../../../src/journal/lock.ts";
import * as gates from "../../../src/operations/gates.ts";
import { invoke } from "../../../src/operations/operation.ts";
import * as outbox from "../../../src/operations/outbox/drain-outbox.ts";
import * as projects from "../../../src/operations/projects/project-work.ts";
import * as runs from "../../../src/operations/runs/start-run.ts";
import * as journals from "../../../src/operations/upkeep/journal.ts";
import * as enforcement from "../../../src/operations/windows/enforcement.ts";
import * as inspect from "../../../src/operations/windows/inspect-window.ts";
import * as remediation from "../../../src/operations/windows/remediation.ts";
import * as simulation from "../../../src/operations/windows/simulate-charter.ts";
import * as start from "../../../src/operations/windows/start-window.ts";
import * as steer from "../../../src/operations/windows/steer-window.ts";
import { Project } from "../../support/project.ts";

// Only the build has the supervisor's program.
vi.mock("../../../src/process/jobs/supervisor.ts", async (load) => {
  const real = await load<typeof import("../../../src/process/jobs/supervisor.ts")>();
  const program = join(import.meta.dirname, "../../../dist/supervisor.js");
  class Supervisor extends real.Supervisor {
    constructor(_program: string, environment) {
      super(program, environment);
    }
  }
  return { ...real, Supervisor };
});

const MODULES = [
  outbox,
  gates,
  journals,
  projects,
  runs,
  enforcement,
  inspect,
  remediation,
  simulation,
  start,
  steer,
];
const OPERATIONS = MODULES.flatMap((module) => Object.values(module));

export const EVENING = Date.parse("2031-03-03T20:00:00Z");
export const CHAT = 'sinks:\n  chat: { type: command, command: "cat >> ../out/chat" }\n';

// Not a test's own project, whose end kills what inherited its environment: the shells that start git outlive a test.
const surroundings = new Project();
afterAll(() => surroundings.remove());

/** The real operations, in this process and on a fake clock. The test stands in for the driver by holding its lock. */
export function rigOf(project: Project, charter: string, files: Record<string, string> = {}) {
  project.init({ "charter.md": `The window lasts 12 hours.\n\n${charter}\n`, ...files });
  for (const name of ["HOME", "PAWL_HOME", "PATH"]) vi.stubEnv(name, surroundings.env[name]);
  vi.useFakeTimers({ toFake: ["Date"], now: EVENING });
  const places = placesOf(join(project.root, ".git"));
  let lock: Lock | undefined;
  onTestFinished(() => {
    lock?.release();
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  async function call(name: string, input: object = {}) {
    vi.setSystemTime(Date.now() + 1);
    return invoke(
      OPERATIONS.find((each) => each.name === name),
      input,
      project.root,
      SILENT_HOST,
    );
  }

  const rig = {
    call,
    places,
    async open(input: object = {}) {
      const { id } = await call("window.compile", { charter: "charter.md" });
      lock?.release();
      lock = tryLock(driverLockFile(places, id));
      return call("window.open", { charter: "charter.md", drive: false, agentCommand: "true", ...input });
    },
    killDriver: () => lock?.release(),
    /** Moves the clock on, and ticks. */
    after(duration: string) {
      vi.setSystemTime(Date.now() + parseDuration(duration));
      return call("window.tick");
    },
    async answer(view, answer = "approve") {
      await call("gate.answer", { id: view.gates[0], answer });
      return call("window.status");
    },
    log: (view) => readFileSync(view.log, "utf8"),
    sql(text: string) {
      const journal = openJournal(places.journal);
      journal.database.exec(text);
      journal.close();
    },
    /** Earns enforcement as a user does: a simulation, and a real window that closes clean. */
    async graduate() {
      const own = project.read("charter.md");
      project.write({ "charter.md": "The window lasts 1 hour. I approve before close.\n" });
      await rig.open();
      await rig.answer(await rig.after("1h"));
      project.write({ "other.md": "The window lasts 2 hours. I approve before close.\n" });
      await call("window.simulate", { charter: "other.md" });
      await call("window.enforcement.record-shadow");
      await call("window.enforcement.graduate");
      project.write({ "charter.md": own });
    },
  };
  return rig;
}

export function statuses(view) {
  return view.instances.map(({ status }) => status);
}
