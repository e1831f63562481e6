import type { TaskSpec } from "../../core/contract.ts";
import type { Lock } from "../../journal/lock.ts";
import type { Item, Tracker } from "../../trackers/tracker.ts";
import type { BodyContext, BodyResult } from "../body.ts";

/** How the work on an item stands. `report` is Markdown for the item, and `result` is for the tick. */
export type Progress =
  | { is: "landed" | "in-review"; report: string; result: BodyResult }
  /** Only a person can take it further. `why` is a sentence without its full stop. */
  | { is: "blocked"; why: string; detail: string; run?: string }
  /** It waits on a gate, or something broke. The item stays claimed, and a later tick carries on. */
  | { is: "unfinished"; result: BodyResult };

/** Where items get built. */
export interface Workshop {
  /** Names this loop in this clone, to tell its claims from another machine's. */
  owner: string;
  /** Undefined while a live process works on the item. */
  lock(item: Item): Lock | undefined;
  /** Safe to repeat: work that is under way or done is adopted. */
  build(item: Item, spec: TaskSpec): Promise<Progress>;
  /** What the task waits for, if that is a person who has not answered yet. */
  findWait(item: Item, task: string): BodyResult | undefined;
  /** Undefined unless its pull request has been merged or closed. */
  review(item: Item): Promise<Progress | undefined>;
  /** Ends its run, so that its question stands on the item alone. */
  setAside(item: Item): Promise<void>;
}

export interface Intake {
  tracker: Tracker;
  workshop: Workshop;
  context: BodyContext;
}
