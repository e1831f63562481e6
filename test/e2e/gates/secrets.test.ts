import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { PAWL, planOf, test, WRITE } from "../../support/project.ts";
import { openGates } from "../agents/support.ts";

// Short and plain, so that only knowing it can mask it.
const SECRET = "zebrax";

const ASK = `echo '{"question": "What is the password?", "secret": true}' > "$PAWL_REPORT_FILE"`;

const AGENT = `case $PAWL_ACTION in
  start) ${ASK} ;;
  resume) echo "$PAWL_ANSWER" > "$OUT/given"; find "$PAWL_HOME/operator/answers" -type f > "$OUT/files"
    echo "It is $PAWL_ANSWER."; echo > draft.txt
    echo "{\\"checkpoint\\": \\"used $PAWL_ANSWER\\", \\"commitSubject\\": \\"$PAWL_ANSWER\\"}" > "$PAWL_REPORT_FILE" ;;
  *) echo "later: $PAWL_ANSWER" >> "$OUT/given"; ${WRITE} ;;
esac`;

async function answer(project, input: string, ...words: string[]) {
  const [{ id }] = await openGates(project);
  const options = { cwd: project.root, env: project.env, input, encoding: "utf8" } as const;
  return spawnSync(process.execPath, [PAWL, "gate", "answer", id, ...words], options);
}

const storedModes = (project) =>
  project.sh('find "$PAWL_HOME/operator" -path "*/answers/*" -type f -printf %m');

test("a secret reaches one attempt, and nothing that Pawl keeps", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: 'echo "check: $PAWL_ANSWER"; test -f 1.txt' }]) });
  expect((await project.run(AGENT)).run.next).toContain("--secret");

  const refusals = [
    await answer(project, "", SECRET),
    await answer(project, "", "--secret", SECRET),
    await answer(project, "no\n", "--secret"),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([2, 2, 2]);
  expect(refusals.map(({ stderr }) => stderr).join()).not.toContain(SECRET);

  expect((await answer(project, `${SECRET}\n`, "--secret")).status).toBe(0);
  expect(storedModes(project)).toBe("600");
  const { code, stderr } = await project.run(AGENT);
  expect([code, project.lines("given"), project.lines("files")]).toEqual([0, [SECRET, "later:"], [""]]);
  expect(stderr).toContain("used [masked PAWL_ANSWER]");
  expect(project.sh(`grep -rl ${SECRET} . "$PAWL_HOME" || true`)).toBe("");
  expect(project.git("log", "--all", "--patch")).not.toContain(SECRET);
});

test("a secret that was changed on disk is asked for again, and a cancel destroys one", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  await project.run(AGENT);
  await answer(project, SECRET, "--secret");
  project.sh('for file in "$PAWL_HOME"/operator/answers/*/*; do echo other > "$file"; done');
  expect([(await project.run(AGENT)).code, project.lines("calls")]).toEqual([3, ["1 start"]]);

  await answer(project, SECRET, "--secret");
  expect(storedModes(project)).toBe("600");
  await project.pawl("cancel");
  expect(storedModes(project)).toBe("");
});

test("a gate that hands nothing to an agent takes no secret", async ({ project }) => {
  project.init({ "plan.md": planOf([{ title: "Manual: sign it", files: [], check: null }]) });
  await project.run(WRITE, "--check", "true");
  expect((await answer(project, SECRET, "--secret")).stderr).toContain("takes no secret");
  expect(storedModes(project)).toBe("");
});
