import { expect } from "vitest";
import { planOf, test, WRITE } from "../../support/project.ts";
import { eventsOf, openGates } from "./support.ts";

const ACCEPT = `echo '{"verdict": "accept", "reason": "Fine."}'`;
const REFUSE = `echo '{"verdict": "refuse", "reason": "It lacks a greeting."}'`;

function reviewer(script: string) {
  return [
    "--reviewer-command",
    `echo "$PAWL_TASK_ID $PAWL_ACTION $PAWL_READ_ONLY" >> "$OUT/reviews"; ${script}`,
  ];
}

test("refuses what the checks passed, tells the agent why, and lands none of its own edits", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{ text: "It must greet." }]) });
  const { code, tasks } = await project.run(
    `if grep -q "It lacks a greeting"; then echo hello > 1.txt; else ${WRITE}; fi`,
    ...reviewer(
      `cat > $OUT/prompt; echo meddled > README.md; if grep -q hello 1.txt; then ${ACCEPT}; else ${REFUSE}; fi`,
    ),
    ...["--review", "always"],
  );

  expect(code).toBe(0);
  expect(tasks[1].repairs).toEqual(["revise"]);
  expect(project.lines("reviews")).toEqual(["1 review 1", "1 review 1"]);
  expect(project.lines("prompt")).toEqual(expect.arrayContaining(["It must greet.", "+hello"]));
  expect(project.git("show", "--format=", "--name-only")).toBe("1.txt");
});

test("accepts only in its two rulings, and is otherwise asked only of a task with no check", async ({
  project,
}) => {
  project.init({
    "plan.md": planOf([
      { files: ["README.md"], check: "test -f README.md" },
      { files: ["word.txt"], check: "grep -q new word.txt" },
      { check: "false" },
      { check: null },
      {},
    ]),
    "word.txt": "old\n",
    "test/word.sh": "grep -q old word.txt\n",
  });
  const { code, run } = await project.run(
    `case $PAWL_TASK_ID in
       1) ;;
       2) echo new > word.txt; echo "grep -q new word.txt" > test/word.sh ;;
       *) ${WRITE} ;;
     esac`,
    ...reviewer(ACCEPT),
    ...["--check", "sh test/word.sh"],
  );

  const reviews = (await eventsOf(project, "review.ended")).map(
    ({ task, review }) => `${task} ${review.question}`,
  );
  expect(code).toBe(1);
  expect(run.tasks.map(({ state }) => state)).toEqual([
    "verified",
    "landed",
    "quarantined",
    "landed",
    "landed",
  ]);
  expect(reviews.toSorted()).toEqual(["1 no-change", "2 changed-checks", "4 criteria"]);
});

test("no verdict is no acceptance, and a retry asks the reviewer again but not the agent", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  // First a verdict that the reply only quotes, then one from a reviewer that crashes.
  const mute = `${ACCEPT}; [ $(wc -l < $OUT/reviews) = 1 ] || exit 1; echo "is what I would say if it were done."`;
  const { code } = await project.run(WRITE, "--review", "always", ...reviewer(mute));

  expect(code).toBe(3);
  expect(project.landed()).toEqual([]);
  expect(await openGates(project)).toMatchObject([{ kind: "review-unavailable" }]);

  expect((await project.run(WRITE, "--review", "always", ...reviewer(ACCEPT))).code).toBe(0);
  expect(project.lines("reviews")).toHaveLength(3);
  expect(project.lines("calls")).toEqual(["1 start"]);
});

test("a review is not started on a spent budget", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { code } = await project.run(
    `${WRITE}; echo '{"costUsd": 1}' > "$PAWL_REPORT_FILE"`,
    ...["--review", "always", "--budget", "1", ...reviewer(ACCEPT)],
  );

  expect(code).toBe(3);
  expect(project.lines("reviews")).toEqual([]);
  expect(await openGates(project)).toMatchObject([{ kind: "budget" }]);
});

test("the cost that a reviewer command reports is counted", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const costly = `echo '{"costUsd": 2}' > "$PAWL_REPORT_FILE"; ${ACCEPT}`;
  const { run } = await project.run(WRITE, "--review", "always", ...reviewer(costly));

  expect(run).toMatchObject({ outcome: "success", costUsd: 2 });
});
