import { readFileSync, statSync } from "node:fs";
import { expect } from "vitest";
import { type Project, planOf, test, until, WRITE } from "../support/project.ts";

const MEGABYTE = 1024 * 1024;
const RESULT = `printf '\\n%s\\n' '{"type":"result","is_error":false,"result":"Done."}'`;

function peakMegabytes(pid: number | string | undefined) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

const FLOODS = {
  "2 GB": [
    "text",
    `node -e 'const lines = Buffer.alloc(2 ** 20, "a line of output\\n"); for (let i = 0; i < 2048; i++) fs.writeSync(1, lines)' | cat`,
  ],
  "one 200 MB line": [
    "claude",
    `printf '{"type":"assistant","text":"'; head -c ${200 * MEGABYTE} /dev/zero | tr '\\0' x`,
  ],
  "bytes that are not text": ["claude", `head -c ${20 * MEGABYTE} /dev/urandom`],
};

for (const [what, [format, flood]] of Object.entries(FLOODS)) {
  test(`an agent that prints ${what} lands, in bounded memory and with a capped transcript`, async ({
    project,
  }) => {
    project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
    const agent = `if [ $PAWL_TASK_ID = 1 ]; then ${flood}; else echo $PPID > $OUT/supervisor; await go; fi; ${WRITE}; ${RESULT}`;
    const started = project.startRun(agent, "--agent-format", format);
    const supervisor = await until(() => project.lines("supervisor")[0]);
    expect(Math.max(peakMegabytes(started.child.pid), peakMegabytes(supervisor))).toBeLessThan(200);

    project.release("go");
    expect((await started.ended).code).toBe(0);
    const transcript = project.sh("ls $PWD/.git/pawl/runs/*/tasks/1/1.1/output.log");
    expect(statSync(transcript).size).toBeLessThan(65 * MEGABYTE);
    expect(project.sh(`tail -n 1 ${transcript}`)).toContain('"result":"Done."');
  });
}

test("a 1 MB prompt reaches the agent whole", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ text: `${"A long line of the task's text.\n".repeat(35_000)}The very end.` }]),
  });
  expect(
    (await project.run(`wc -c > $OUT/size; grep -q "The very end" "$PAWL_PROMPT_FILE" && ${WRITE}`)).code,
  ).toBe(0);
  expect(Number(project.lines("size")[0])).toBeGreaterThan(MEGABYTE);
});

async function everythingShown(project: Project) {
  const commands = [["status"], ["audit"], ["logs", "1"], ["logs", "1", "--raw"], ["gate", "list"]];
  const results = await Promise.all(
    commands.flatMap((args) => [project.pawl(...args), project.pawl(...args, "--json")]),
  );
  return results.map(({ stdout }) => stdout).join("\n");
}

test("secrets from the environment are masked in all that Pawl shows or stores", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "printenv DATABASE_URL SERVICE_TOKEN || env; false" }]) });
  const secrets = { SERVICE_TOKEN: "tok_4f9a8b7c6d5e", DATABASE_URL: "postgres://app:pw-93kd82jf@db/app" };
  Object.assign(project.env, secrets);
  const agent = `${WRITE}; printf tok_4f9a; sleep 0.05; echo 8b7c6d5e; echo $DATABASE_URL >&2
    [ $PAWL_ACTION = start ] || echo "{\\"question\\": \\"Is $SERVICE_TOKEN right?\\"}" > $PAWL_REPORT_FILE`.replace(
    "tok_4f9a",
    "'tok_''4f9a'",
  );
  const { stdout, stderr } = await project.run(agent, "--check", `test -n ${secrets.SERVICE_TOKEN}`);

  // A later command may not have the secrets in its environment, so they must not be on disk.
  for (const name of Object.keys(secrets)) delete project.env[name];
  const shown = stdout + stderr + (await everythingShown(project));
  expect(shown).toContain("[masked SERVICE_TOKEN]");
  expect(shown).not.toMatch(/4f9a8b7c|93kd82jf/);
  expect(project.sh("grep -rlE '4f9a8b7c|93kd82jf' .git/pawl --exclude=prompt.md || true")).toBe("");
});

test("terminal escapes in an agent's output or a plan stay text", async ({ project }) => {
  project.init({ "plan.md": planOf([{ title: "Bell\u0007 and \u009b31m CSI" }]) });
  const { stderr } = await project.run(
    "printf '\\033[2J\\033]0;title\\007\\033c red\\r over\\302\\2332J\\n'; exit 1",
  );
  const shown = stderr + (await everythingShown(project));
  expect(shown).toContain("red");
  expect(shown).not.toMatch(/[^\P{Cc}\n\t]/u);
});

test("a secret that equals the plan's name or the branch does not hide the run", async ({ project }) => {
  project.init({ "my-service.md": planOf(1) }).git("switch", "--create", "my-service");
  project.env.PROJECT_KEY = "my-service";
  const args = ["run", "my-service.md", "--agent-command", WRITE];
  await project.pawl(...args, "--hold");
  expect((await project.json(...args)).tasks).toMatchObject([{ state: "landed", attempts: 1 }]);
  expect(project.landed("my-service")).toEqual(["1"]);
});
