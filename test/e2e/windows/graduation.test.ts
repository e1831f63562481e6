import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { openJournal } from "../../../src/app/session.ts";
import { invoke } from "../../../src/operations/operation.ts";
import * as operations from "../../../src/operations/windows/enforcement.ts";
import { test } from "../../support/project.ts";

const BRIEF = "---\nlength: 200ms\ngrace: 5m\n---\nRun `true` at start. Never touch `vault/`.\n";
const FAILING = "---\nlength: 1h\n---\nBefore start, run `false`. Never touch `vault/`.\n";

test("a real window graduates enforcement, which then blocks until its evidence is tampered with", async ({
  project,
}) => {
  project.init({ "brief.md": BRIEF, "failing.md": FAILING, "vault/key": "" });
  const window = (...args: string[]) => project.json("window", ...args);
  await window("simulate", "brief.md");
  const { id } = await window("open", "brief.md", "--no-drive");
  expect(await window("drive")).toMatchObject({ state: "closed_clean" });

  const report = await window("enforcement", "record-shadow");
  expect(report.lifeCycles).toMatchObject([{ origin: "synthetic" }, { origin: "real", id }]);
  expect(await window("enforcement", "graduate", report.digest)).toMatchObject({ mode: "enforced" });

  await window("open", "failing.md", "--no-drive");
  expect(await window("guard", "completion")).toMatchObject({ blocks: true });

  const journal = openJournal(join(project.root, ".git/pawl/journal.db"));
  journal.database.exec("DELETE FROM shadow_audit WHERE entry ->> 'kind' = 'report'");
  expect(await window("tick")).toMatchObject({ mode: "dry-run" });
  const told = journal.sql("SELECT data FROM events WHERE type = 'notice.queued'").pluck().all();
  journal.close();
  expect(told.join()).toContain("is now dry-run (audit-tampered)");
});

test("a foreign caller, or one who brings evidence, is refused before any state is touched", async ({
  project,
}) => {
  project.init();
  vi.stubEnv("PAWL_HOME", project.env.PAWL_HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const operation of Object.values(operations)) {
    await expect(invoke(operation, { scope: "other" }, project.root, {})).rejects.toMatchObject({
      kind: "forbidden",
    });
    await expect(invoke(operation, { falsePasses: 0 }, project.root, {})).rejects.toMatchObject({
      kind: "invalid",
    });
  }
  expect(project.has(".git/pawl")).toBe(false);
});
