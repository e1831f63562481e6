import type { Command } from "commander";
import { execute } from "../execute.ts";
import { collect, example } from "./shared-flags.ts";

type Parts = typeof import("../../operations/tracker/read-items.ts") &
  typeof import("../../operations/tracker/change-items.ts") &
  typeof import("../render/render-items.ts");

async function load(): Promise<Parts> {
  return {
    ...(await import("../../operations/tracker/read-items.ts")),
    ...(await import("../../operations/tracker/change-items.ts")),
    ...(await import("../render/render-items.ts")),
  };
}

export function addTrackerCommands(program: Command): void {
  const tracker = program.command("tracker").description("see and change work items, built in or on GitHub");

  const list = tracker
    .command("list")
    .description("list items, oldest first")
    .option("--state <state>", "open, closed or all (default: open)")
    .option("--label <label>", "only those with this label; repeatable", collect)
    .option("--since <duration>", "only those that changed this recently");
  example(list, "pawl tracker list --label status:ready").action(async () => {
    const { trackerList, renderItems } = await load();
    await execute(list, { operation: trackerList, render: renderItems });
  });

  const show = tracker.command("show <id>").description("show an item, its comments and its children");
  example(show, "pawl tracker show 12").action(async (id: string) => {
    const { trackerShow, renderItemDetail } = await load();
    await execute(show, { operation: trackerShow, input: { id }, render: renderItemDetail });
  });

  const add = tracker
    .command("add <title>")
    .description("file an item")
    .option("--body <text>", "what is wanted, in Markdown")
    .option("--label <label>", "a label; repeatable", collect)
    .option("--ready", "label it status:ready, for an intake loop to build")
    .option("--parent <id>", "the item that it is a part of");
  example(add, 'pawl tracker add "Fix the date parser" --ready').action(async (title: string) => {
    const { trackerAdd, renderItem } = await load();
    await execute(add, { operation: trackerAdd, input: { title }, render: renderItem });
  });

  addChangeCommands(tracker);
}

function addChangeCommands(tracker: Command): void {
  const comment = tracker.command("comment <id> <text...>").description("comment on an item");
  example(comment, 'pawl tracker comment 12 "Use ISO dates."').action(async (id: string, words: string[]) => {
    const { trackerComment, renderItem } = await load();
    await execute(comment, {
      operation: trackerComment,
      input: { id, text: words.join(" ") },
      render: renderItem,
    });
  });

  const label = tracker
    .command("label <id> [labels...]")
    .description("add labels; a status: lane takes the item out of the others")
    .option("--remove <label>", "a label to remove; repeatable", collect);
  example(label, "pawl tracker label 12 status:ready").action(async (id: string, add: string[]) => {
    const { trackerLabel, renderItem } = await load();
    await execute(label, { operation: trackerLabel, input: { id, add }, render: renderItem });
  });

  const close = tracker
    .command("close <id>")
    .description("close an item")
    .option("--reason <reason>", "completed, or not-planned to decline it (default: completed)");
  example(close, "pawl tracker close 12 --reason not-planned").action(async (id: string) => {
    const { trackerClose, renderItem } = await load();
    await execute(close, { operation: trackerClose, input: { id }, render: renderItem });
  });

  const reopen = tracker.command("reopen <id>").description("reopen a closed item");
  example(reopen, "pawl tracker reopen 12").action(async (id: string) => {
    const { trackerReopen, renderItem } = await load();
    await execute(reopen, { operation: trackerReopen, input: { id }, render: renderItem });
  });
}
