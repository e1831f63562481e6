import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, expect } from "vitest";
import { type Project, planOf, readRun, test, until } from "../support/project.ts";

// `npm run chaos` sets 200.
const RUNS = Number(process.env.CHAOS_RUNS ?? 4);
const SEED = Number(process.env.CHAOS_SEED ?? 1);

const TASKS = [{}, {}, {}, { needs: "1" }, { needs: "2, 3" }, { needs: "4, 5" }];
const IDS = TASKS.map((_, index) => `${index + 1}`);

// Task 2 first fails its check, and tasks 1 and 3 conflict. Each task writes enough files to make landing take a while.
const AGENT = `
  echo "$PAWL_TASK_ID $PAWL_ATTEMPT" >> $OUT/invocations
  sleep 0.0$PAWL_TASK_ID
  mkdir -p part-$PAWL_TASK_ID; for name in a b c d e f g h; do for digit in 0 1 2 3 4; do echo $name > part-$PAWL_TASK_ID/$name$digit; done; done
  case $PAWL_TASK_ID in 1 | 3) echo "$PAWL_TASK_ID" > shared.txt ;; esac
  case $PAWL_TASK_ID:$PAWL_ACTION in 2:start) touch broken ;; *) rm -f broken ;; esac
  echo "$PAWL_TASK_ID" > $PAWL_TASK_ID.txt`;
const FLAGS = ["--check", 'test ! -e broken && git rev-parse "HEAD^{tree}" >> $OUT/passed'];

/** A kill comes some time after the start, or just after a batch is integrated, which is when landing begins. */
const kill = fc.record({
  moment: fc.oneof(
    fc.record({ after: fc.constant(""), delayMs: fc.integer({ min: 100, max: 700 }) }),
    fc.record({ after: fc.constant("integrated"), delayMs: fc.integer({ min: 0, max: 40 }) }),
  ),
  takesEverything: fc.boolean(),
});
const scenarios = fc.sample(fc.array(kill, { minLength: 1, maxLength: 3 }), {
  numRuns: RUNS,
  seed: SEED,
  unbiased: true,
});

const tally = { runs: 0, kills: 0, ofEveryProcess: 0, duringLanding: 0 };
afterAll(() => console.log(`chaos, seed ${SEED}: ${JSON.stringify(tally)}`));

async function runAndKill(project: Project, { moment, takesEverything }) {
  const started = project.startRun(AGENT, ...FLAGS);
  const cue = new Promise((resolve) => {
    if (moment.after === "") resolve(undefined);
    started.child.stderr.on("data", (text) => text.includes(moment.after) && resolve(undefined));
  });
  await Promise.race([cue.then(() => sleep(moment.delayMs)), started.ended]);
  if (takesEverything) project.killAll();
  const { code } = await started.kill();

  if (code === null) tally.kills++;
  if (code === null && takesEverything) tally.ofEveryProcess++;
  return code;
}

async function expectNoFalseSuccess(project: Project) {
  const { runs } = await project.json("status");
  const claimed = runs.flatMap(({ tasks }) => tasks).filter(({ state }) => state === "landed");
  expect(project.landed()).toEqual(expect.arrayContaining(claimed.map(({ id }) => id)));
  if (runs[0]?.outcome === "success") expect(claimed).toHaveLength(IDS.length);
}

for (const [index, kills] of scenarios.entries()) {
  test.concurrent(`run ${index + 1} is killed and restarted: ${JSON.stringify(kills)}`, { retry: 0 }, async ({
    project,
  }) => {
    project
      .init({ "plan.md": planOf(TASKS), "shared.txt": "0\n" })
      .write({ "README.md": "The user's edit.\n" });
    for (const each of kills) {
      expect([0, null]).toContain(await runAndKill(project, each));
      await expectNoFalseSuccess(project);
    }
    const { code, stderr } = readRun(await project.startRun(AGENT, ...FLAGS).ended);

    expect([code, project.landed().toSorted()], stderr).toEqual([0, IDS]);
    expect(project.git("ls-files").split("\n")).toHaveLength(3 + IDS.length * 41);
    expect(project.lines("invocations"), "an attempt's agent ran twice").toEqual([
      ...new Set(project.lines("invocations")),
    ]);
    expect(project.lines("passed")).toEqual(
      expect.arrayContaining(project.git("reflog", "--format=%T", "main").split("\n")),
    );
    expect([project.git("status", "--porcelain"), project.read("README.md")]).toEqual([
      " M README.md",
      "The user's edit.\n",
    ]);
    expect(project.sh("git fsck --strict --no-dangling 2>&1")).toBe("");
    expect((await project.json("journal", "verify")).problems).toEqual([]);
    await until(() => project.processes().length === 0);

    const { events } = await project.json("audit");
    const moves = events.filter(({ type }) => /^advance\.|^run\.done/.test(type));
    tally.duringLanding += moves.filter(
      ({ type }, at) => type === "advance.started" && moves[at + 1].type === "run.done",
    ).length;
    tally.runs++;
  });
}
