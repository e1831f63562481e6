import { matchPlaces } from "../../config/match-places.ts";
import type { Context } from "./context.ts";
import type { Duty } from "./duty.ts";
import { expandDuty } from "./expand-duty.ts";
import { Flaw } from "./flaw.ts";
import { MAX_INSTANCES_PER_DUTY } from "./limits.ts";
import { spellDuration } from "./read-duration.ts";
import { intervalOf } from "./shape-duty.ts";
import { nameFrom } from "./source-text.ts";
import { asCode } from "./wording.ts";

interface Guard {
  duty: Duty;
  matches(path: string): boolean;
}

/** Refuses a timing that the window could never reach. `startsAt` is needed only for clock times. */
export function vetTiming(
  duty: Duty,
  words: string | undefined,
  lengthMs: number,
  startsAt: number | undefined,
): void {
  const { timing } = duty;
  const refuse = (message: string, to: string): Flaw =>
    new Flaw("outside-window", message, words === undefined ? undefined : { from: words, to });
  const length = spellDuration(lengthMs);

  if (timing.kind === "by" || timing.kind === "daily") {
    if (startsAt === undefined) return;
    const endsAt = startsAt + lengthMs;
    const isInside = expandDuty(duty, { startedAt: startsAt, endsAt }).some(
      ({ dueAt }) => dueAt > startsAt && dueAt <= endsAt,
    );
    if (!isInside) throw refuse(`That time is not within the ${length} from now.`, "before close");
  } else if ((intervalOf(timing) ?? 0) > lengthMs) {
    throw refuse(`It would never fall due, since the window lasts ${length}.`, "before close");
  } else if (timing.kind === "every" && lengthMs / timing.everyMs > MAX_INSTANCES_PER_DUTY) {
    const message = `It would fall due more than ${MAX_INSTANCES_PER_DUTY} times in ${length}. Shorten the window, or space it out.`;
    throw refuse(
      message,
      `every ${spellDuration(Math.ceil(lengthMs / MAX_INSTANCES_PER_DUTY / 1000) * 1000)}`,
    );
  }
}

/** Refuses a duty that cannot stand beside the others. */
export function vetCompany(duty: Duty, earlier: Duty[], guards: Guard[], { plan, root }: Context): void {
  const { binding } = duty;
  const twin = earlier.find(({ id }) => id === duty.id);
  if (twin !== undefined) throw new Flaw("conflict", `The id ${duty.id} is taken by ${placeOf(twin)}.`);

  if (binding.kind === "plan") {
    const first = earlier.find((other) => other.binding.kind === "plan");
    if (first !== undefined)
      throw new Flaw("conflict", `A window runs one plan, and ${placeOf(first)} names it.`);
    if (plan !== undefined && plan.path !== binding.path)
      throw new Flaw("conflict", `The plan from ${plan.origin} is ${asCode(nameFrom(root, plan.path))}.`);
  }
  if (binding.kind === "file") {
    const guard = guards.find(({ matches }) => matches(binding.path));
    if (guard !== undefined)
      throw new Flaw("conflict", `${placeOf(guard.duty)} forbids changing ${asCode(binding.path)}.`);
  }
}

export function listGuards(duties: Duty[]): Guard[] {
  return duties.flatMap((duty) =>
    duty.binding.kind === "guard" ? { duty, matches: matchPlaces(duty.binding.paths) } : [],
  );
}

function placeOf({ spans: [span] }: Duty): string {
  return `${span.file}:${span.line}`;
}
