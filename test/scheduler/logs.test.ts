import { closeSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { openLog } from "../../src/app/detached/logs.ts";
import { placesOf } from "../../src/config/places.ts";
import { HOUR } from "../../src/core/duration.ts";
import { test } from "../support/project.ts";

test("the logs of children are kept to 500, and for a week", ({ project }) => {
  const places = placesOf(project.out);
  function listAfterOpening(now = Date.now()) {
    const { file, descriptor } = openLog(places, now);
    closeSync(descriptor);
    return readdirSync(dirname(file));
  }
  listAfterOpening();
  const folder = join(places.state, "logs");
  for (let number = 0; number < 499; number++) writeFileSync(join(folder, `${number}.log`), "");
  utimesSync(join(folder, "7.log"), new Date(), new Date(Date.now() - HOUR));

  const kept = listAfterOpening();
  expect([kept.length, kept.includes("7.log")]).toEqual([500, false]);
  expect(listAfterOpening(Date.now() + 8 * 24 * HOUR)).toHaveLength(1);
});
