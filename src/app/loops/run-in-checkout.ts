import { join } from "node:path";
import { oneLine } from "../../core/text.ts";
import { COMMAND_GRACE_MS } from "../../engine/local/site.ts";
import type { BodyContext } from "../../loops/body.ts";
import type { JobResult } from "../../process/jobs/job.ts";
import type { Supervisor } from "../../process/jobs/supervisor.ts";

/** Where a loop's commands run. */
export interface Checkout {
  root: string;
  supervisor(): Supervisor;
}

interface LoopJob {
  /** Names its folder within the tick's. */
  name: string;
  command: string;
  reportFile?: string;
}

/** Under the supervisor, which holds it to the tick's time limit and ends it if the runner dies. */
export async function runInCheckout(
  { root, supervisor }: Checkout,
  context: BodyContext,
  { name, command, reportFile }: LoopJob,
): Promise<JobResult & { folder: string }> {
  const folder = join(context.folder, name);
  const env = {
    CI: "1",
    PAWL_LOOP: context.loop,
    PAWL_TICK: String(context.tick),
    PAWL_MAX_ITEMS: String(context.maxItems),
    ...(reportFile && { PAWL_REPORT_FILE: reportFile }),
    ...(context.answer && { PAWL_ANSWER: context.answer }),
  };
  const job = {
    folder,
    argv: ["/bin/sh", "-c", command],
    cwd: root,
    env,
    maskedFiles: reportFile === undefined ? [] : [reportFile],
    limits: { wallMs: context.timeoutMs, graceMs: COMMAND_GRACE_MS },
    outlivesRunner: false,
  };
  return { ...(await supervisor().run(job, context.signal)), folder };
}

/** As with grep: 0 means work, and 1 means none. A probe that does neither must not hide work. */
export async function runProbe(checkout: Checkout, command: string, context: BodyContext): Promise<boolean> {
  const { exitCode } = await runInCheckout(checkout, context, { name: "probe", command });
  if (exitCode === 0 || exitCode === 1) return exitCode === 0;
  const how = exitCode === undefined ? "was stopped" : `exited ${exitCode}`;
  context.degrade(`Probe unusable (\`${oneLine(command, 60)}\` ${how}) — ran without it`);
  return true;
}
