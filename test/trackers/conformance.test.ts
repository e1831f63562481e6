import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { verifyJournal } from "../../src/journal/verify-journal.ts";
import { rigTracker } from "./rig.ts";

const ids = (items: { id: string }[]) => items.map(({ id }) => id);
const DRAFT = { title: "A title", body: "A body" };

describe.each(["built-in", "github"] as const)("the %s tracker", (kind) => {
  test("gives back what was filed, as it was written", async () => {
    const { tracker, clock } = await rigTracker(kind);
    const body = "Ünïcode `code` <b>$(date)</b> {braces}\n\n'; DROP TABLE items; --";
    const { item, isNew } = await tracker.file({
      title: " Two\nlines ",
      body,
      labels: ["Status:Ready", "a b/c"],
    });
    expect(isNew).toBe(true);
    expect(item).toMatchObject({ id: "1", title: "Two lines", body, state: "open", createdAt: clock.at });
    expect(item).toMatchObject({ labels: ["status:ready", "a b/c"], author: { trusted: true } });
    expect(await tracker.get("1")).toEqual(item);
    await tracker.relabel("1", { remove: ["A B/C"] });
    expect((await tracker.get("1"))?.labels).toEqual(["status:ready"]);
  });

  test("lists oldest first, by state, labels, marker and date, across pages", async () => {
    const { tracker, clock, github } = await rigTracker(kind);
    github.pageSize = 2;
    const start = clock.at;
    for (const labels of [["a"], ["a", "b"], ["b"], [], ["a"]]) {
      await tracker.file({
        ...DRAFT,
        labels,
        marker: labels.includes("b") ? `x:${labels.length}` : undefined,
      });
      clock.at += 10_000;
    }
    await tracker.close("1", "completed");
    expect(ids(await tracker.list())).toEqual(["2", "3", "4", "5"]);
    expect(ids(await tracker.list({ state: "closed" }))).toEqual(["1"]);
    expect(ids(await tracker.list({ state: "all", labels: ["A"] }))).toEqual(["1", "2", "5"]);
    expect(ids(await tracker.list({ labels: ["a", "b"] }))).toEqual(["2"]);
    expect(ids(await tracker.list({ markerPrefix: "x:" }))).toEqual(["2", "3"]);
    expect(ids(await tracker.list({ state: "all", createdSince: start + 30_000 }))).toEqual(["4", "5"]);
    expect(ids(await tracker.list({ state: "all", updatedSince: start + 40_000 }))).toEqual(["1", "5"]);
  });

  test("files one open item for a marker, and finds the closed ones too", async () => {
    const { tracker, open, journal } = await rigTracker(kind);
    const draft = { ...DRAFT, marker: "cause:1" };
    const results = await Promise.all([
      tracker.file(draft),
      (await open()).file({ ...draft, title: "Other" }),
    ]);
    expect(results.map(({ isNew }) => isNew).sort()).toEqual([false, true]);
    await tracker.file({ ...DRAFT, marker: "cause:12" });
    await tracker.close("1", "not-planned");
    expect((await tracker.file(draft)).isNew).toBe(true);
    expect(await tracker.findByMarker("cause:1")).toMatchObject([
      { id: "3", state: "open", marker: "cause:1", body: "A body", labels: [] },
      { id: "1", state: "closed", closedAs: "not-planned" },
    ]);
    expect(verifyJournal(journal).problems).toEqual([]);
  });

  test("takes no marker from a title, or from text that is quoted", async () => {
    const { tracker } = await rigTracker(kind);
    const quoted = "<!-- pawl-marker cause:1 -->\n";
    await tracker.file({ title: "cause:1", body: quoted, labels: ["pawl"] });
    await tracker.file({ ...DRAFT, body: quoted, marker: "cause:2" });
    await tracker.comment("1", quoted);
    expect(await tracker.findByMarker("cause:1")).toEqual([]);
    expect((await tracker.comments("1"))[0].marker).toBeUndefined();
  });

  test("comments once for a marker, and every time without one", async () => {
    const { tracker } = await rigTracker(kind);
    await tracker.file(DRAFT);
    for (const marker of ["m", "m", undefined, undefined]) await tracker.comment("1", "Hello", marker);
    const comments = await tracker.comments("1");
    expect(comments.map(({ marker }) => marker)).toEqual(["m", undefined, undefined]);
    expect(comments[0]).toMatchObject({ body: "Hello", author: { trusted: true } });
  });

  test("tells who labelled, closed and reopened, and repeats none of it", async () => {
    const { tracker, clock } = await rigTracker(kind);
    await tracker.file({ ...DRAFT, labels: ["a"] });
    for (const _ of [1, 2]) await tracker.relabel("1", { add: ["b"], remove: ["a", "absent"] });
    await tracker.close("1", "not-planned");
    await tracker.close("1", "completed");
    expect(await tracker.get("1")).toMatchObject({ closedAs: "not-planned", closedAt: clock.at });
    for (const _ of [1, 2]) await tracker.reopen("1");
    expect((await tracker.get("1"))?.closedAs).toBeUndefined();
    expect(await tracker.history("1")).toMatchObject([
      { kind: "labeled", label: "a", author: { trusted: true }, at: clock.at },
      { kind: "labeled", label: "b" },
      { kind: "unlabeled", label: "a" },
      { kind: "closed" },
      { kind: "reopened" },
    ]);
  });

  test("knows parents and children", async () => {
    const { tracker } = await rigTracker(kind);
    await tracker.file(DRAFT);
    for (const marker of ["a", "a", "b"]) await tracker.file({ ...DRAFT, parent: "1", marker });
    await tracker.close("2", "completed");
    expect(ids(await tracker.children("1"))).toEqual(["2", "3"]);
    expect((await tracker.parent("3"))?.id).toBe("1");
    expect(await tracker.parent("1")).toBeUndefined();
  });

  test("refuses an unknown item and oversized input, and writes nothing", async () => {
    const { tracker } = await rigTracker(kind);
    for (const id of ["7", "../pulls", ""]) expect(await tracker.get(id)).toBeUndefined();
    const calls = [
      () => tracker.comment("7", "Hello"),
      () => tracker.close("7", "completed"),
      () => tracker.relabel("7", { add: ["a"] }),
      () => tracker.children("7"),
      () => tracker.file({ ...DRAFT, parent: "7" }),
      () => tracker.file({ ...DRAFT, title: " " }),
      () => tracker.file({ ...DRAFT, title: "x".repeat(257) }),
      () => tracker.file({ ...DRAFT, body: "x".repeat(65_001) }),
      () => tracker.file({ ...DRAFT, labels: ["a,b"] }),
      () => tracker.file({ ...DRAFT, labels: [".."] }),
    ];
    for (const call of calls) await expect(call()).rejects.toThrow(InputError);
    expect(await tracker.list({ state: "all" })).toEqual([]);
  });
});
