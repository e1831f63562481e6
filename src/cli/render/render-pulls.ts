import type { PullView } from "../../operations/views/pull-view.ts";
import { table } from "./table.ts";

export function renderPulls(pulls: PullView[]): string {
  if (pulls.length === 0) return "No pull request is open. Start one with `pawl run PLAN --land pr`.";
  return table([
    ["RUN", "STATE", "SUMMARY"],
    ...pulls.map(({ run, state, summary }) => [run, state, summary]),
  ]);
}

export function renderPull({ state, summary, url, next }: PullView): string {
  return [`${state}: ${summary}`, url, next && `Next: ${next}`].filter(Boolean).join("\n");
}
