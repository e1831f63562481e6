import MarkdownIt from "markdown-it";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { configOf } from "../e2e/queues/support.ts";
import { Project, planOf, WRITE } from "../support/project.ts";
import { read } from "./support.ts";

const HOSTILE = "<script>alert(1)</script> | [link](http://example.invalid) *loud* & more";

// Its first line is a progress bar, which ends far past the part of an entry that is shown.
const AGENT = `printf '%030000d\\r' 0; echo "working on $PAWL_TASK_ID"; echo '{"costUsd":0.25}' > "$PAWL_REPORT_FILE"
  case "$PAWL_TASK_ID $PAWL_ACTION" in
    "1 start") echo wrong > other.txt ;;
    "1 revise") rm other.txt; ${WRITE}; mv old.txt 'new *.txt'; printf '\\0' > image.bin; cat lines > long.txt
      sed -i 's/Example/Changed/' README.md ;;
    2*) ${WRITE} ;;
    4*) ${WRITE}; echo '{"question":"Which colour?"}' > "$PAWL_REPORT_FILE" ;;
  esac`;

// One run for all the tests: a repaired task, a quarantined one, its dependent, and a question.
const project = new Project();
let run: string;
beforeAll(async () => {
  const failing = { title: HOSTILE, check: "cat noise; false" };
  const plan = planOf([{}, failing, { needs: "Task 1, Task 2" }, {}]);
  project.init({
    "plan.md": plan,
    "old.txt": "kept\n",
    lines: "line\n".repeat(6000),
    noise: "```\n</pre><i>\n\u001b[31mred\n",
  });
  run = (await project.run(AGENT, "--review", "never")).run.id;
});
afterAll(() => project.remove());

test("the overview says what needs a person, what landed and what it cost, within its period", async () => {
  const overview = await read(project, "overview");
  expect(overview).toMatchObject({
    headline: "1 thing needs you. 1 task landed; cost $1.25 + unknown.",
    needs: [{ subject: { kind: "gate" }, state: "needs-input", detail: "plan.md" }],
    running: [],
    ended: { runs: [{ id: run, counts: { landed: 1, quarantined: 1, skipped: 1, waiting: 1 } }] },
    landed: { tasks: [{ id: "1", commit: project.head() }] },
    cost: { costUsd: 1.25, unpriced: 1 },
  });

  vi.setSystemTime(Date.now() + 2 * 86_400_000);
  const later = await read(project, "overview").finally(vi.useRealTimers);
  expect(later).toMatchObject({ needs: overview.needs, ended: { count: 0 }, landed: { count: 0 } });
  expect((await project.pawl("overview")).stdout).toContain(`pawl gate show ${overview.needs[0].subject.id}`);
});

test("a run has its graph, and each of its attempts", async () => {
  const { stages } = await read(project, "run.graph");
  expect(stages[1]).toEqual([{ id: "3", needs: ["1", "2"] }]);

  const { attempts, actions } = await read(project, "run.show");
  const of = (id) => attempts.filter(({ task }) => task === id).map((a) => `${a.action} ${a.result}`);
  expect([of("1"), of("3"), of("4")]).toEqual([["start failed", "revise accepted"], [], ["start waiting"]]);
  expect(actions).toEqual(["retry", "cancel"]);
});

test("a task has its checks with their output, its rulings and its transcripts", async () => {
  const task = await read(project, "task.show", { task: "2" });
  expect(task).toMatchObject({
    state: "quarantined",
    actions: ["retry"],
    contract: { checks: ["cat noise; false"] },
  });
  expect(task.history.at(-1)).toMatchObject({
    ruling: "refused",
    line: expect.stringContaining("quarantined"),
  });
  const { entries } = await read(project, "check.output", { run, seq: task.checks[0].seq });
  expect(entries).toEqual([{ kind: "output", text: "```\n</pre><i>\nred" }]);
  await expect(read(project, "check.output", { run, seq: task.history[0].seq })).rejects.toThrow(
    "is no check",
  );

  const transcript = (input) => read(project, "task.transcript", { task: "2", ...input });
  expect(await transcript({ attempt: "1.1" })).toMatchObject({
    isGrowing: false,
    entries: [{ text: "working on 2" }],
  });
  expect((await transcript({ form: "prompt" })).entries[0].text).toContain(HOSTILE);
  await expect(transcript({ attempt: "../1/1.1" })).rejects.toThrow("has had no attempt");
  await expect(transcript({ bytes: 2 ** 30 })).rejects.toThrow("Bad value for bytes");
  expect((await project.pawl("show", "1")).stdout).toMatch(/1\.2 +revise +command +accepted/);
});

test("a diff names each kind of change, and bounds a large one", async () => {
  const diff = (input = {}) => read(project, "task.diff", { task: "1", ...input });
  const files = Object.fromEntries((await diff()).files.map((file) => [file.path, file]));
  expect(files).toMatchObject({
    "new *.txt": { change: "renamed", from: "old.txt", lines: [] },
    "image.bin": { isBinary: true },
    "README.md": {
      lines: [
        { kind: "hunk" },
        { kind: "removed", before: 1 },
        { kind: "added", after: 1, text: "# Changed" },
      ],
    },
  });
  expect(files["long.txt"].lines).toBeUndefined();
  expect((await diff({ path: "long.txt" })).files[0].lines.at(-1).text).toContain("1001 more lines");
  await expect(diff({ tree: "0".repeat(40) })).rejects.toThrow("no longer that tree");
  expect((await project.pawl("diff", "1", "--path", "README.md")).stdout).toContain("-# Example\n+# Changed");
});

test("a report tells the same account, and no text in it is markup", async () => {
  const { text } = await read(project, "report");
  const rendered = new MarkdownIt({ html: true, linkify: true }).render(text);
  expect((await project.pawl("report", "plan.md", "--out", "../out/report.html")).code).toBe(0);
  const html = project.lines("report.html").join("\n");

  for (const page of [rendered, html]) {
    expect(page).toContain(
      "<td>&lt;script&gt;alert(1)&lt;/script&gt; | [link](http://example.invalid) *loud* &amp; more</td>",
    );
    expect(page).toContain("<code>cat noise; false</code> failed");
    expect(page).toContain("&lt;/pre&gt;&lt;i&gt;");
    for (const fact of ["Which colour?", "$1.25 + unknown", project.head(), "redo-task"])
      expect(page).toContain(fact);
    expect(page).not.toMatch(/<(script|a|i|em|link|img)\b/);
  }
  expect(await project.pawl("report", "--out", "no/such/folder.md")).toMatchObject({ code: 2 });
  expect((await project.pawl("report", "--out", "plan.md")).stderr).toContain("exists already");
  expect((await project.pawl("report", "--out", "../out/report.html", "--force")).code).toBe(0);
});

test("a queue's accepted work needs its user until it is applied", async ({ onTestFinished }) => {
  const queued = new Project().init(configOf(WRITE));
  onTestFinished(() => queued.remove());
  await queued.pawl("queue", "route", "--route", "--confirm-execute", "--local", "--message", "loop: write");
  const next = expect.stringMatching(/^pawl code .*--task-id q1/);
  expect((await read(queued, "overview")).needs).toMatchObject([{ state: "ready_to_apply", next }]);
  expect(await read(queued, "run.show")).toMatchObject({ next });

  await queued.pawl("code", "patch-export", "--task-id", "q1");
  await queued.pawl("code", "patch-apply", "--task-id", "q1", "--confirm-apply");
  expect((await read(queued, "overview")).needs).toEqual([]);
});
