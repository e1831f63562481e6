import { expect } from "vitest";
import { mergeRun } from "../../web/pages/run/merge-run.ts";
import { planOf, test, until, WRITE } from "../support/project.ts";
import { read } from "./support.ts";

const idsIn = ({ tasks }) => tasks.map(({ id }) => id);

/** All but what moves with the clock. */
const storyOf = ({ tasks, attempts }) => [tasks.map(({ durationMs: _, ...task }) => task), attempts];

test("an update of a live run holds only the tasks that moved, and brings the held run up to date", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }, { needs: "2" }, { needs: "3" }]) });
  const runner = project.startRun(`await go-$PAWL_TASK_ID; ${WRITE}`);
  const show = (after?: number) => read(project, "run.show", { after });
  async function finish(task: number) {
    project.release(`go-${task}`);
    await until(() => project.lines("calls").length > task);
    await until(async () => (await show()).tasks[task - 1].state === "landed");
    return show();
  }

  const held = await finish(1);
  expect(idsIn(await show(held.seq))).toEqual(["2"]);
  const whole = await finish(2);
  const news = await show(held.seq);
  expect([news.isPartial, idsIn(news)]).toEqual([true, ["2", "3"]]);
  expect(storyOf(mergeRun(held, news))).toEqual(storyOf(whole));

  // It is whole where the list of tasks may have changed, and once the run has ended.
  expect((await show(0)).isPartial).toBe(false);
  await runner.kill("SIGINT");
  expect(idsIn(mergeRun(held, await show(whole.seq)))).toEqual(["1", "2", "3", "4"]);
  expect((await show(whole.seq)).isPartial).toBe(false);
});
