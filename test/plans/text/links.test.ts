import { expect, test } from "vitest";
import { read } from "../read.ts";

test("finds the local documents that a plan links or names", async () => {
  const plan = await read(
    "See [the spec](../my%20spec.md#top), [a site](https://example.com/a.md) and [below](#tasks).",
    "### Task 1: a",
    "Follow `docs/style guide.md`, then notes/api.md.",
  );
  expect(plan.links).toEqual(["../my spec.md", "docs/style guide.md", "notes/api.md"]);
});
