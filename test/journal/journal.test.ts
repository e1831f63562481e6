import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { Journal, type Projection } from "../../src/journal/journal.ts";
import { isLocked, tryLock } from "../../src/journal/lock.ts";
import { rebuildProjections, verifyJournal } from "../../src/journal/verify-journal.ts";
import { type Project, planOf, test, WRITE } from "../support/project.ts";

const notes: Projection = {
  name: "notes",
  tables: ["notes"],
  migrations: ["CREATE TABLE notes (seq INTEGER PRIMARY KEY, type TEXT)"],
  apply(journal, { seq, event }) {
    if (event.type === "poison") throw new Error("The projection failed.");
    journal.sql("INSERT INTO notes (seq, type) VALUES (?, ?)").run(seq, event.type);
  },
};

function open(project: Project, projection = notes) {
  return new Journal(join(project.out, "journal.db"), { projections: [projection], mask: (text) => text });
}

function filled(project: Project) {
  const journal = open(project);
  journal.append("stream", [{ type: "a" }, { type: "b" }, { type: "c" }]);
  return journal;
}

test("events and their projections are written together, or not at all", ({ project }) => {
  const journal = filled(project);
  expect(() => journal.append("stream", [{ type: "d" }, { type: "poison" }])).toThrow(
    "The projection failed.",
  );
  expect(verifyJournal(journal)).toMatchObject({ ok: true, events: 3 });
  expect(journal.read("stream", 1).map(({ event }) => event.type)).toEqual(["b", "c"]);
});

test("events cannot be changed or deleted", ({ project }) => {
  const { database } = filled(project);
  expect(() => database.exec("UPDATE events SET type = 'x'")).toThrow("append-only");
  expect(() => database.exec("DELETE FROM events")).toThrow("append-only");
});

describe("verification finds", () => {
  const TAMPERINGS = {
    "an edited event": [
      `UPDATE events SET data = '{"type":"x"}' WHERE seq = 2`,
      "Event 2 does not match its hash.",
    ],
    "a missing event": ["DELETE FROM events WHERE seq = 2", "Event 2 is missing."],
    "a missing end": ["DELETE FROM events WHERE seq = 3", "The events after 2 are missing."],
    "an edited table": ["UPDATE notes SET type = 'x'", "The table notes differs from the events."],
  };
  for (const [what, [sql, problem]] of Object.entries(TAMPERINGS)) {
    test(what, ({ project }) => {
      const journal = filled(project);
      journal.database.exec(`DROP TRIGGER events_keep; DROP TRIGGER events_stay; ${sql}`);
      expect(verifyJournal(journal)).toMatchObject({
        ok: false,
        problems: [expect.stringContaining(problem)],
      });
    });
  }
});

test("tables can be rebuilt from the events", ({ project }) => {
  const journal = filled(project);
  journal.database.exec("DELETE FROM notes");
  rebuildProjections(journal);
  expect(verifyJournal(journal).ok).toBe(true);
});

test("a later migration keeps what is stored, and an older Pawl then refuses the journal", ({ project }) => {
  filled(project).close();
  const upgraded = open(project, {
    ...notes,
    migrations: [...notes.migrations, "ALTER TABLE notes ADD COLUMN extra TEXT"],
  });
  expect(upgraded.sql("SELECT type, extra FROM notes").all()).toHaveLength(3);
  expect(() => open(project)).toThrow("A newer Pawl wrote this journal");
});

test("a lock has one holder at a time", ({ project }) => {
  const file = join(project.out, "lock");
  const lock = tryLock(file);
  expect([isLocked(file), tryLock(file)]).toEqual([true, undefined]);
  lock?.release();
  expect(isLocked(file)).toBe(false);
});

test("`pawl journal verify` exits 1 for a table that was edited, and for a damaged file", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  await project.run(WRITE);
  const file = join(project.root, ".git/pawl/journal.db");
  const journal = new Journal(file, { projections: [], mask: (text) => text });
  journal.database.exec("DELETE FROM tasks");
  journal.close();

  expect(await project.pawl("journal", "verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("pawl journal rebuild"),
  });
  expect((await project.pawl("journal", "rebuild")).code).toBe(0);
  expect((await project.json("status")).runs[0].tasks).toHaveLength(1);

  writeFileSync(file, "This is no database. ".repeat(100));
  expect(await project.pawl("journal", "verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("is damaged"),
  });
  for (const command of ["status", "serve"])
    expect((await project.pawl(command)).stderr).toMatch(/journal\.db: The journal is damaged.*\n {2}Fix: /);
  project.sh("mv .git/pawl/journal.db* ..");
  expect((await project.run(WRITE)).code).toBe(0);
});
