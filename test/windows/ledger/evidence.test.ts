import { expect } from "vitest";
import { test } from "../../support/project.ts";
import { CHAT, rigOf, statuses } from "./rig.ts";

const TENETS = "# Tenets\n\nSmall steps.\nPlain words.\nTrue reports.\nGreen trees.\n";
const RECITAL = "The agent must recite `TENETS.md` at start and close. <!-- pawl: id=tenets -->";

test("a caller names no class and no result", async ({ project }) => {
  const rig = rigOf(project, "I approve before close. <!-- pawl: id=ok -->");
  await rig.open();
  const submit = (input: object) => rig.call("window.evidence", { instance: "ok", ...input });
  for (const claim of [{ class: "verified-operator-approval" }, { passed: true }, { answer: "approved" }])
    await expect(submit(claim)).rejects.toMatchObject({ kind: "invalid" });
  await expect(submit({})).rejects.toThrow("too early");
  await expect(submit({ instance: "*" })).rejects.toMatchObject({ kind: "not-found" });
  await rig.after("12h");
  expect((await submit({})).instance).toMatchObject({ status: "pending", evidence: [] });
});

test("a recital is of the file as it is, for one instance, and under a nonce that is used once", async ({
  project,
}) => {
  const rig = rigOf(project, RECITAL, { "TENETS.md": TENETS });
  await rig.open();
  const recite = (answer?: string, more = {}) =>
    rig.call("window.evidence", { instance: "tenets@start", answer, ...more });
  const challenge = await recite().catch(({ problems }) => problems[0].fix);
  const lines = /lines ([\d, ]+) of/
    .exec(challenge)[1]
    .split(", ")
    .map((number) => TENETS.split("\n")[number - 1]);

  expect((await recite(lines.join("\n"), { nonce: "n1" })).instance.reason).toContain(
    "lacks the sha256 of charter.md",
  );
  expect((await recite(challenge)).instance.reason).toContain("lacks line");
  await expect(recite(TENETS, { nonce: "n1" })).rejects.toThrow("nonce has been used");
  expect(statuses(await recite(`${lines.join("\n")}\n${challenge}`))).toEqual(["satisfied", "pending"]);

  await rig.after("12h");
  project.write({ "TENETS.md": TENETS.replace("Small", "Short") });
  expect((await recite(TENETS, { instance: "tenets@close" })).instance.status).toBe("failed");
});

test("a write duty is proved by a change within its own interval, and by no other", async ({ project }) => {
  const rig = rigOf(project, "The agent must update `NOTES.md` every 4 hours.", { "NOTES.md": "0\n" });
  await rig.open();
  project.commit({ "other.txt": "x" });
  project.write({ "NOTES.md": "not committed\n" });
  expect(statuses(await rig.after("1h"))).toEqual(["pending", "pending", "pending"]);
  project.commit({ "NOTES.md": "1\n" });
  expect(statuses(await rig.after("1h"))).toEqual(["satisfied", "pending", "pending"]);
  expect(statuses(await rig.after("7h"))).toEqual(["satisfied", "expired", "pending"]);
  project.git("reset", "--hard", "HEAD~2");
  expect(statuses(await rig.after("1m"))[0]).toBe("unknown");
});

test("a proof that is moved to another instance, or altered, proves nothing", async ({ project }) => {
  const rig = rigOf(project, "Report every 6 hours.");
  await rig.open();
  const [first, second] = (await rig.after("6h")).instances;
  rig.sql(
    `INSERT INTO window_instances SELECT window, '${second.id}', record FROM window_instances WHERE id = '${first.id}'`,
  );
  expect(statuses(await rig.call("window.status"))).toEqual(["satisfied", "pending"]);
  rig.sql(`UPDATE window_instances SET record = json_set(record, '$.proofs[0].basis.delivery', 'n0')`);
  expect((await rig.call("window.status")).instances[0].reason).toContain("altered");
});

test.for([
  ["approve", "closed_clean"],
  ["reject", "closed_failed"],
])(
  "a guarded path that changes behind Pawl's back goes to the operator, who may %s",
  async ([answer, end], { project }) => {
    const rig = rigOf(project, "Never touch migrations.", { "migrations/1.sql": "a" });
    await rig.open();
    project.commit({ "fine.txt": "x" });
    expect((await rig.after("1h")).gates).toEqual([]);
    project.commit({ "migrations/naïve 2.sql": "b" });
    project.git("revert", "--no-edit", "HEAD");
    expect(rig.log(await rig.after("1h"))).toContain("2 commits that Pawl did not land");
    const view = await rig.after("10h");
    expect(view.state).toBe("close_due");
    expect((await rig.answer(view, answer)).state).toBe(end);
  },
);

test("a changed source makes the ledger stale until it is compiled again", async ({ project }) => {
  const rig = rigOf(project, `Report every 12 hours.\n\n${RECITAL.replace(" and close", "")}`, {
    "TENETS.md": TENETS,
  });
  await rig.open();
  await rig.call("window.evidence", { instance: "tenets", answer: TENETS });
  project.write({
    "charter.md": `# Night shift\n\n${project.read("charter.md")}`.replace("# Night shift", "Good evening."),
  });
  await expect(rig.call("window.evidence", { instance: "tenets", answer: TENETS })).rejects.toThrow(
    "has changed",
  );
  const stale = await rig.after("12h");
  expect(stale).toMatchObject({ state: "close_blocked", proved: 2, objections: [{ code: "stale" }] });
  expect(rig.log(stale)).toContain("charter.md has changed");
  expect(await rig.call("window.compile")).toMatchObject({ state: "closed_clean", requests: [] });
});

test("a change of duties waits for the operator, and cannot erase a miss", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours. Never touch migrations.", { "migrations/1.sql": "a" });
  const { duties } = await rig.open();
  const edit = (from: string, to: string) =>
    project.write({ "charter.md": project.read("charter.md").replace(from, to) });
  edit("Never touch migrations.", "I approve before close.");
  const asked = await rig.call("window.compile");
  expect(asked).toMatchObject({ duties, sources: [{ stale: true }] });
  expect((await rig.call("gate.show", { id: asked.gates[0] })).detail).toContain("WEAKENED");
  const changed = await rig.answer(asked);
  expect(changed.duties.map(({ form }) => form)).toEqual(["cadence", "approval"]);
  expect(changed.sources[0]).toMatchObject({ stale: false, text: project.read("charter.md") });

  await rig.after("7h");
  edit("every 3 hours", "every 12 hours");
  await expect(rig.call("window.compile")).rejects.toThrow("would erase");
});

test.for([
  ["fine.txt", "satisfied", "window-approval"],
  ["migrations/2.sql", "pending", "window-breach"],
  ["junk", "failed", undefined],
])(
  "when %s is committed hours after the closing checks, they are owed again",
  async ([file, status, asked], { project }) => {
    const charter = `Never touch migrations. I approve before close.
\`test ! -e junk\` must always pass. <!-- pawl: id=tidy -->`;
    const rig = rigOf(project, charter, { "migrations/1.sql": "a" });
    await rig.open();
    await rig.after("12h");
    const check = () => rig.call("window.evidence", { instance: "tidy" });
    expect(statuses(await check())).toEqual(["satisfied", "pending", "satisfied"]);
    project.commit({ [file]: "x" });
    expect(statuses(await rig.after("8h"))[2]).toBe("pending");

    const view = await check();
    expect(view.instances[file === "junk" ? 2 : 0].status).toBe(status);
    const gates = await Promise.all(view.gates.map((id) => rig.call("gate.show", { id })));
    expect(gates.map(({ kind }) => kind)).toEqual(asked ? [asked] : []);
    if (file === "fine.txt") expect((await rig.answer(view)).state).toBe("closed_clean");
  },
);

test("a row in the outbox and a live driver are evidence of their own classes, and prove nothing", async ({
  project,
}) => {
  const rig = rigOf(project, "Report every 12 hours.", { ".pawl/config.yaml": CHAT });
  expect((await rig.open()).instances).toMatchObject([
    { status: "pending", observations: [{ class: "runtime-registry-proof" }] },
  ]);
  project.write({ ".pawl/config.yaml": CHAT.replace(" }", ", muted: true }") });
  expect((await rig.after("12h")).instances).toMatchObject([
    { status: "open-unexecuted", evidence: [], observations: [{ class: "native-local-store-presence" }] },
  ]);
});

test("a report that its channel has lost stands on its copy in another, while that lasts", async ({
  project,
}) => {
  const sinkOf = (name: string) =>
    `  ${name}: { type: command, command: 'printf %s "$PAWL_NOTICE_TEXT" > ../out/$PAWL_NOTICE_ID.${name}', readCommand: "cat ../out/$PAWL_NOTICE_ID.${name} || true" }\n`;
  const rig = rigOf(project, "Report every 6 hours.", {
    ".pawl/config.yaml": `sinks:\n${sinkOf("first")}${sinkOf("second")}`,
  });
  await rig.open();
  const report = async () => (await rig.call("window.status")).instances[0];
  await rig.after("6h");
  expect((await report()).evidence).toMatchObject([{ class: "live-requeried-message" }]);
  project.sh('rm "$OUT"/*.first');
  expect(await report()).toMatchObject({ status: "satisfied", evidence: [{ class: "replicated-export" }] });
  project.sh('rm "$OUT"/*.second');
  expect((await report()).status).toBe("unknown");
});
