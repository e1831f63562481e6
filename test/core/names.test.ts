import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../src/core/duration.ts";
import { safeName } from "../../src/core/names.ts";

test("every task id gives a valid ref name of its own", () => {
  const ids = [
    "3",
    "1.2",
    "US-001",
    "a b",
    "a_b",
    "a..b",
    "x.lock",
    "../up",
    "任务",
    "課題",
    "-",
    "x".repeat(300),
  ];
  const names = ids.map(safeName);
  expect(new Set(names).size).toBe(ids.length);
  expect(names.slice(0, 3)).toEqual(ids.slice(0, 3));
  for (const name of names) execFileSync("git", ["check-ref-format", `refs/${name}`]);
});

test("durations are read and written in the public form", () => {
  expect(["500ms", "2s", "1.5m", " 3H "].map(parseDuration)).toEqual([500, 2000, 90_000, 10_800_000]);
  expect(["10", "0s", "-1s", "1 fortnight", "", "1constructor"].map(parseDuration)).toEqual(
    Array(6).fill(undefined),
  );
  expect([500, 2000, 90_000, 3_600_000].map(formatDuration)).toEqual(["500ms", "2s", "1m30s", "1h"]);
});
