import { count } from "../../core/text.ts";
import { stateOf } from "../../loops/loop.ts";
import { listLoops } from "../../loops/store/loop-queries.ts";
import type { Session } from "../session.ts";
import type { Observation } from "../upkeep/finding.ts";

/** Doctor's findings on the fleet. A paused loop is as its operator wants it. */
export async function examineLoops(session: Session): Promise<Observation[]> {
  const registered = listLoops(session.journal);
  if (registered.length === 0) return [];
  const { surveyLoops } = await import("./survey-loops.ts");
  const { loops, isSchedulerAlive, isTicked } = surveyLoops(session, registered, Date.now());
  const found: Observation[] = loops
    .filter(({ health }) => health !== "healthy" && health !== "paused")
    .map(({ loop, health, observed, remedy }) => ({
      status: health === "failing" || health === "stale" ? "problem" : "warning",
      message: `${loop.name} is ${health}: ${observed}`,
      fix: remedy,
    }));
  if (!isSchedulerAlive && !isTicked && registered.some((loop) => stateOf(loop) === "scheduled")) {
    const fix = "Start `pawl serve` or run `pawl service install`, unless cron runs `pawl tick`.";
    found.push({ status: "warning", message: "Loops are scheduled, and no scheduler is running.", fix });
  }
  return found.length > 0
    ? found
    : [{ status: "ok", message: `${count(loops.length, "loop")}, none in need` }];
}
