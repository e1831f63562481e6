import { describe, expect, test } from "vitest";
import { REASONS } from "../../../src/plans/commands/vet-command.ts";
import { byId, commandsOf, FENCE, read, readTask } from "../read.ts";

const MEANT = [
  "test -f a.txt",
  "[ -f a ]",
  '[ "$(cat a)" = 1 ]',
  'test "$(cat a.txt)" = done',
  "grep -q x f",
  "grep x f",
  "! grep -rq TODO",
  "true",
  "false",
  "exit 1",
  "./check.sh",
  "scripts/ci.sh",
  "sh check.sh",
  "sh -c 'test -f a; exit $?'",
  "cat a | grep -q b",
  `node -e "process.exit(require('./a.js') ? 0 : 1)"`,
  "no-such-tool --x",
  "cd web && npm test",
  "CI=1 go test ./...",
  "git diff --exit-code",
  "echo ran >> /tmp/log; test -f a",
  "npm run build:dev",
  "test -f /srv/shop-marks/a",
  "ls out.txt",
  "sleep 5",
  "make",
  "pytest",
];

describe.each(MEANT)("the stated check %s", (command) => {
  test.each([
    ["backticked", [`**Acceptance:** \`${command}\``]],
    ["bare", [`Verify: ${command}`]],
    ["listed", ["**Checks:**", `- \`${command}\``]],
    ["fenced", ["**Acceptance:**", "", FENCE, command, FENCE]],
  ])("is kept when %s", async (_form, lines) => {
    const task = await readTask(...lines);
    expect(commandsOf(task)).toEqual([command]);
    expect(task.contract.criteria).toEqual([]);
  });
});

test.each([
  ["git commit -m done", REASONS.history],
  ["npm test && git push", REASONS.history],
  ["sh -c 'git push origin main'", REASONS.history],
  ["npm run deploy", REASONS.deploys],
  ["terraform apply", REASONS.deploys],
  ["npm run dev", REASONS.neverEnds],
  ["npx jest --watch", REASONS.neverEnds],
  ["cat notes.txt", REASONS.inspects],
  ["git diff", REASONS.inspects],
  ["cd /srv/shop && npm test", REASONS.checkout],
  ["node /srv/shop/test.js", REASONS.checkout],
  ["cd ~/shop && npm test", REASONS.outside],
  ["pytest <file>", REASONS.placeholder],
  ["npm test || true", REASONS.misleads],
  ['npm test; echo "exit=$?"', REASONS.misleads],
])("the stated command %s is left out, since %s", async (command, reason) => {
  const task = await readTask(`Acceptance: \`${command}\``);
  expect(commandsOf(task)).toEqual([]);
  expect(task.leftOut).toEqual([{ command, line: 2, reason }]);
});

test.each<[string, string[]]>([
  ["`npm test` and `./lint.sh` both pass.", ["npm test", "./lint.sh"]],
  ["`a-tool --x` · `b-tool --y`", ["a-tool --x", "b-tool --y"]],
  ["The suite (`npm test`) stays green.", ["npm test"]],
  ["npm test and npm run lint pass", ["npm test", "npm run lint"]],
  ["``test `cat a` = 1``", ["test `cat a` = 1"]],
  ["`cargo test 2>&1 | tail -5`", ["cargo test"]],
  ["`npm test --\n  totals` passes", ["npm test -- totals"]],
  ["`make a` and\n```sh\nmake b\n```", ["make a", "make b"]],
  ["`no-such-tool`", ["no-such-tool"]],
  ["`npm test` fails with a missing module", []],
  ["`grep -r legacy src` returns nothing", []],
  ["`total()` returns `true` for `README.md`", []],
  ["`shop --help` lists the flag", []],
  ["make sure that the page loads", []],
  ["test coverage improves", []],
  ["Do not run `npm test` here", []],
])("Acceptance: %s", async (value, commands) => {
  expect(commandsOf(await readTask(`**Acceptance:** ${value}`))).toEqual(commands);
});

test.each<[string, string[], string[], string[]]>([
  ["a pass that names FAIL", ["Run: `npm test`", "Expected: all pass, no `FAIL`"], ["npm test"], []],
  ["an expected failure", ["Run: `npm test -- a`", "", "Expected: FAIL"], [], [REASONS.fails]],
  [
    "a step that expects failure",
    ["- [ ] Run it to verify it fails", `${FENCE}sh`, "pytest", FENCE],
    [],
    [REASONS.fails],
  ],
  ["red, then green", ["Run: `pytest`", "Expected: FAIL", "Run: `pytest`", "Expected: PASS"], ["pytest"], []],
  ["a search for nothing", ["Run: `grep -r old src`", "Expected: no output"], [], [REASONS.misleads]],
  ["output to be read", ["Run: `shop list`", "Expected: three rows"], [], [REASONS.misleads]],
  ["an unknown tool that must pass", ["Run: `shop doctor`", "Expected: exit 0"], ["shop doctor"], []],
  ["a box", ["- [ ] Run `make test` and `make lint`"], ["make test", "make lint"], []],
  ["set-up", ["- [ ] Run `npm install zod`"], [], [REASONS.work]],
  ["a script that prepares", ["- [ ] Run `./make-test-data.sh` to create the data"], [], [REASONS.prose]],
  ["a mention", ["- [ ] Add `npm run lint` to the workflow"], [], [REASONS.prose]],
  ["another machine's folder", ["Run: `cd /code/shop && npm test`"], [], [REASONS.outside]],
  ["an earlier step's variable", ['Run: `bash "$OUT/test.sh"`'], [], [REASONS.placeholder]],
  ["a file's content", ["Add this to the README:", `${FENCE}bash`, "npm test", FENCE], [], []],
  ["a session", [`${FENCE}console`, "$ go vet ./...", "ok", FENCE], ["go vet ./..."], []],
])("a step: %s", async (_name, lines, commands, reasons) => {
  const task = await readTask(...lines);
  expect(commandsOf(task)).toEqual(commands);
  expect(task.leftOut.map((entry) => entry.reason)).toEqual(reasons);
});

test("a block gives a check for each command, in the folder that it moves to", async () => {
  const task = await readTask(
    "Verify:",
    `${FENCE}bash`,
    "# it's quick",
    "cd web",
    "npm test \\",
    "  -- a # ok",
    FENCE,
  );
  expect(task.contract.checks).toEqual([{ command: "npm test -- a", folder: "web" }]);
});

test("a sentence can name a check's folder", async () => {
  const task = await readTask("Verify: `npm test` in `packages/web`");
  expect(task.contract.checks).toEqual([{ command: "npm test", folder: "packages/web" }]);
});

test("a block whose lines share state is one check", async () => {
  const task = await readTask("Verify:", `${FENCE}bash`, "n=$(cat a)", 'test "$n" = 1', FENCE);
  expect(commandsOf(task)).toEqual(['set -e\nn=$(cat a)\ntest "$n" = 1']);
});

test("a block of metadata gives its command", async () => {
  const task = await readTask(
    "**Verification:**",
    `${FENCE}json`,
    '{ "command": "diff \\"a b\\" c" }',
    FENCE,
  );
  expect(commandsOf(task)).toEqual(['diff "a b" c']);
});

test("validation commands apply to every task", async () => {
  const plan = await read("## Validation Commands", "- `go test ./...`", "### Task 1: A", "### Task 2: B");
  expect(byId(plan, commandsOf)).toEqual({ 1: ["go test ./..."], 2: ["go test ./..."] });
});
