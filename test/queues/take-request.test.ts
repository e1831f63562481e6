import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import type { Places } from "../../src/config/places.ts";
import { appendTask } from "../../src/queues/add-task.ts";
import { takeReplacement } from "../../src/queues/take-request.ts";
import { test } from "../support/project.ts";

test.for([
  ["fix the parser", false, []],
  ["fix the parser", true, ["q1"]],
  ["start the Shop's cart again", false, ["q1"]],
  ["fix the workshop page", false, []],
] as const)(
  "%j, forced: %s, replaces these of a project's items: %j",
  ([message, isForced, ids], { project }) => {
    const journal = openJournal(join(project.top, "journal.db"));
    onTestFinished(() => journal.close());
    const link = { name: "shop", item: "cart" };
    appendTask(journal, { queue: "app", message: "Add the cart", isImmediate: true, project: link });

    const { task } = takeReplacement({ journal, places: {} as Places }, { queue: "app", message }, isForced);

    expect(task.supersedes).toEqual(ids);
  },
);
