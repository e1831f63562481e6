import { digestOf } from "../../core/digest.ts";
import type { Loop } from "../loop.ts";
import type { LoopEvent } from "../store/loop-events.ts";
import type { Runbook } from "./read-runbook.ts";

/** Records what must be known of a runbook without reading it again, if that has changed. */
export function noteRunbook(loop: Loop, { state, values, soundDigest }: Runbook): LoopEvent[] {
  const { approval, protect, budget } = values;
  const boundary = { approval, protect, budget };
  const isKnown =
    digestOf([boundary]) === digestOf([loop.boundary ?? {}]) && soundDigest === loop.soundDigest;
  return state !== "read" || isKnown ? [] : [{ type: "loop.bounded", boundary, soundDigest }];
}
