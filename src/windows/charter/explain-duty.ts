import { formatIso } from "../../core/time.ts";
import type { Binding, Duty, Moment, Timing, TriggerEvent } from "./duty.ts";
import { spellDuration } from "./read-duration.ts";
import { nameFrom } from "./source-text.ts";
import { asCode } from "./wording.ts";

const MOMENTS: Record<Moment, string> = {
  "pre-start": "before start",
  start: "at start",
  mid: "at the midpoint",
  close: "before close",
  "post-live": "after close",
};
const EVENTS: Record<TriggerEvent, string> = { landing: "each landing", "task-failure": "each failed task" };

/** One sentence that says what Pawl took a duty to mean. */
export function paraphraseDuty({ binding, timing, actor }: Duty, root: string): string {
  const when = describeTiming(timing);
  const subject = describeBinding(binding, actor === "agent", root);
  return `${when.charAt(0).toUpperCase()}${when.slice(1)}, ${subject}.`;
}

export function describeTiming(timing: Timing): string {
  switch (timing.kind) {
    case "at":
      return timing.moments.map((moment) => MOMENTS[moment]).join(" and ");
    case "every":
      return `every ${spellDuration(timing.everyMs)}`;
    case "daily": {
      const clock = [timing.hour, timing.minute].map((part) => String(part).padStart(2, "0")).join(":");
      return `${timing.weekdaysOnly ? "on weekdays" : "daily"} at ${clock} ${timing.timezone}`;
    }
    case "within":
      return `within ${spellDuration(timing.withinMs)} of ${timing.of}`;
    case "by":
      return `by ${formatIso(timing.at)}`;
    case "after":
      if (timing.withinMs === undefined) return `after ${EVENTS[timing.event]}`;
      return `within ${spellDuration(timing.withinMs)} of ${EVENTS[timing.event]}`;
    case "always":
      return "throughout the window";
  }
}

function describeBinding(binding: Binding, isAgents: boolean, root: string): string {
  switch (binding.kind) {
    case "command":
      return `${isAgents ? "the agent does the work and " : ""}Pawl runs ${asCode(binding.command)}, which must pass`;
    case "plan":
      return `Pawl runs the plan ${asCode(nameFrom(root, binding.path))} to a successful end`;
    case "file":
      return `the agent changes ${asCode(binding.path)}, and Pawl hashes it`;
    case "commit":
      return "the agent lands a commit that changes something";
    case "report":
      return `Pawl delivers a report to ${binding.sinks.join(" and ") || "the window's sinks"}`;
    case "recital":
      return `the agent answers a challenge drawn from ${asCode(binding.path)}`;
    case "approval":
      return "the operator approves at a gate";
    case "guard":
      return `Pawl refuses any landing that changes ${binding.paths.map(asCode).join(" or ")}`;
    case "attestation":
      return "the operator attests at a gate that the statement held";
  }
}
