import { runLockFile } from "../../config/places.ts";
import { DAY } from "../../core/duration.ts";
import { isLocked } from "../../journal/lock.ts";
import { type Destination, describeDestination } from "../../outbox/notice.ts";
import { describeSuppression, listQuietHours } from "../../outbox/silence.ts";
import { findMissingProgram } from "../../process/find-missing-program.ts";
import type { Duty } from "../charter/duty.ts";
import type { ExecutionPath, Facts } from "../ledger/facts.ts";
import { isForAgent } from "../ledger/instances.ts";
import { expiresAt } from "../ledger/period.ts";
import type { WindowRecord } from "../ledger/window.ts";
import { findStall } from "../liveness/find-stall.ts";
import { readLiveness } from "../liveness/liveness-store.ts";
import type { WindowSite } from "../site.ts";

// Every weekday's quiet hours come round within it, and later ones are seen as the window goes on.
const HORIZON_MS = 8 * DAY;

/** How each duty would be performed, read from the outbox's routes and from this machine. */
export function probePaths(site: WindowSite, window: WindowRecord, now: number): Facts["paths"] {
  const until = Math.min(expiresAt({ ...window, startedAt: window.startedAt ?? now }), now + HORIZON_MS);
  const probe = (duty: Duty): ExecutionPath[] => {
    const { binding } = duty;
    if (binding.kind === "report")
      return site.destinationsOf(duty).map((to) => probeSink(site, to, now, until));
    const stall = binding.kind === "plan" ? describeStall(site) : undefined;
    if (stall !== undefined) return [{ name: "The plan", obstacle: stall }];
    if (binding.kind === "plan" || isForAgent(duty))
      return [{ name: "The agent", obstacle: site.findAgentObstacle() }];
    if (binding.kind !== "command") return [];
    return [{ name: "Its command", obstacle: describeMissing(findMissingProgram(binding.command)) }];
  };
  return Object.fromEntries(window.charter.duties.map((duty) => [duty.id, probe(duty)]));
}

function probeSink(
  { router, repository }: WindowSite,
  to: Destination,
  now: number,
  until: number,
): ExecutionPath {
  const name = `The sink "${describeDestination(to)}"`;
  const route = router.find(to);
  if ("fix" in route) return { name, obstacle: `is not usable (${route.message.replace(/\.$/, "")})` };
  const missing = route.command && findMissingProgram(route.command, repository.root);
  const obstacle = describeSuppression(route) ?? describeMissing(missing);
  return { name, obstacle, silences: listQuietHours(route, now, until) };
}

function describeStall({ journal, places, window, settings }: WindowSite): string | undefined {
  const reason = settings.liveness.enabled ? findStall(journal, window) : undefined;
  if (reason === undefined || isLocked(runLockFile(places, readLiveness(journal, window)?.run ?? "")))
    return undefined;
  return `is not restarted again, unless you run it yourself (${reason.replace(/\.$/, "")})`;
}

function describeMissing(program: string | undefined): string | undefined {
  return program === undefined ? undefined : `needs ${program}, which is missing`;
}
