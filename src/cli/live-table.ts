import { createLogUpdate } from "log-update";
import { Session } from "../app/session.ts";
import { readRun } from "../engine/store/run-queries.ts";
import { viewRun } from "../operations/views/run-view.ts";
import { printProgress, safeText } from "./output.ts";
import { renderTasks } from "./render/render-run.ts";

const REDRAW_MS = 250;
const ROWS_RESERVED = 6;

interface LiveTable {
  watch(run: string): void;
  /** Prints a lasting line above the table. */
  print(line: string): void;
  whilePaused<T>(work: () => Promise<T>): Promise<T>;
  stop(): void;
}

/** Draws from the journal, so that it looks the same to the run's owner and to a follower. */
export function createLiveTable(folder: string): LiveTable {
  // Hiding the cursor would install signal handlers that end the process.
  const screen = createLogUpdate(process.stderr, { showCursor: true });
  const session = new Session(folder);
  let timer: NodeJS.Timeout | undefined;
  let isPaused = false;

  function draw(id: string): void {
    const run = readRun(session.journal, id);
    if (isPaused || run === undefined) return;
    const { tasks, summary } = viewRun(session, run);
    const rows = renderTasks(tasks, Math.max(3, (process.stderr.rows || 24) - ROWS_RESERVED));
    const lines = safeText(`\n${rows}\n${run.head ? summary : "Checking the base…"}`).split("\n");
    screen(lines.map((line) => line.slice(0, (process.stderr.columns || 80) - 1)).join("\n"));
  }

  return {
    watch(run) {
      timer ??= setInterval(() => draw(run), REDRAW_MS);
    },
    print(line) {
      screen.clear();
      printProgress(line);
    },
    async whilePaused(work) {
      isPaused = true;
      screen.clear();
      return work().finally(() => {
        isPaused = false;
      });
    },
    stop() {
      clearInterval(timer);
      screen.clear();
      session.close();
    },
  };
}
