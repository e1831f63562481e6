import { count } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { OutputOf } from "../../operations/operation.ts";
import type { openUi } from "../../operations/serving/open-ui.ts";
import type { tick } from "../../operations/serving/scheduler.ts";
import type { Serving } from "../../server/serve.ts";

export function renderServing({ url, tokenFile }: Serving): string {
  return `Serving ${url}\nToken: ${tokenFile ?? "from PAWL_TOKEN"}\nOpen the dashboard with \`pawl ui\`.`;
}

export function renderLink({ url, pid, isNewServer }: OutputOf<typeof openUi>): string {
  const started = `Started a server, which also does what is scheduled. Stop it with \`kill ${pid}\`.\n`;
  return `${isNewServer ? started : ""}${url}\nThe link works once, within 2 minutes.`;
}

export function renderTick({ outcome, done, sources, nextDueAt }: OutputOf<typeof tick>): string {
  const faults = [...done, ...sources].filter(({ fault }) => fault !== undefined);
  const endings = {
    done: `Did ${count(done.length, "chore")}.`,
    idle: "Nothing is due.",
    "left-to-server": "A server is running, and does what is due.",
    failed: `Tried ${count(done.length, "chore")}, and met ${count(faults.length, "fault")}.`,
    interrupted: "Interrupted. The next tick carries on.",
  };
  const next = nextDueAt === undefined ? "" : ` The next is due at ${formatIso(nextDueAt)}.`;
  const lines = done.map(({ id, fault }) => `${fault === undefined ? "done  " : "failed"}  ${id}`);
  return [...lines, `${endings[outcome]}${next}`].join("\n");
}
