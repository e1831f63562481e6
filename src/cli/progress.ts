import type { Host } from "../app/host.ts";
import { indent, oneLine } from "../core/text.ts";
import type { EngineEvent } from "../engine/state/events.ts";
import { describeEvent } from "../operations/views/describe-event.ts";
import { printProgress } from "./output.ts";

interface Progress {
  host: Partial<Host>;
  stop(): void;
}

const DETAIL_LINES = 8;

// `pawl audit` has these; as they happen, they would only bury the rest.
const ROUTINE: EngineEvent["type"][] = [
  ...(["run.start", "run.done", "task.defined", "task.removed", "task.accepted", "task.released"] as const),
  ...(["batch.started", "advance.started", "budget.offered", "gate.closed", "provider.parked"] as const),
];

/** Shows a run as it goes: a live table on a terminal, plain lines in a pipe. */
export async function watchProgress(folder: string): Promise<Progress> {
  const live =
    process.stderr.isTTY && process.env.TERM !== "dumb"
      ? (await import("./live-table.ts")).createLiveTable(folder)
      : undefined;
  const notify = live?.print ?? printProgress;
  let lastLine = "";

  const host: Partial<Host> = {
    notify,
    confirm: process.stdin.isTTY && process.stderr.isTTY ? confirm : undefined,
    onRun(run, how) {
      if (how === "follow")
        notify("Another process is running this plan. Following it, and taking over if it dies.");
      live?.watch(run);
    },
    onEvent({ event, at }) {
      if (event.type === "run.done" && event.outcome !== "crashed") live?.stop();
      const line = oneLine(describeEvent(event), 1000);
      if (!isNews(event, live !== undefined) || line === lastLine) return;
      lastLine = line;
      notify(`${new Date(at).toTimeString().slice(0, 8)} ${line}`);
      const detail = event.type === "gate.opened" ? event.gate.detail?.trim() : undefined;
      if (detail) notify(indent(detail.split("\n").slice(-DETAIL_LINES).join("\n")));
    },
  };

  async function confirm(question: string): Promise<boolean> {
    const { askYesOrNo } = await import("./ask.ts");
    return live === undefined ? askYesOrNo(question) : live.whilePaused(() => askYesOrNo(question));
  }
  return { host, stop: () => live?.stop() };
}

function isNews(event: EngineEvent, hasTable: boolean): boolean {
  if (event.type === "check.ran") return event.evidence.verdict === "flaky";
  const isInTable =
    event.type === "attempt.started" ||
    event.type === "batch.integrated" ||
    (event.type === "attempt.ended" && event.end.how === "finished" && !event.warnings?.length);
  return !ROUTINE.includes(event.type) && !(hasTable && isInTable);
}
