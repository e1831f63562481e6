import type { RunDetailView } from "../../../src/operations/account/show-run.ts";

/** Lays an answer that holds only the tasks that changed over the whole run as it was. */
export function mergeRun(held: RunDetailView, news: RunDetailView): RunDetailView {
  if (!news.isPartial) return news;
  const changed = new Map(news.tasks.map((task) => [task.id, task]));
  const attempts = [...held.attempts.filter(({ task }) => !changed.has(task)), ...news.attempts];
  return {
    ...news,
    tasks: held.tasks.map((task) => changed.get(task.id) ?? task),
    attempts: attempts.sort((one, other) => one.startedAt - other.startedAt),
    isPartial: false,
  };
}
