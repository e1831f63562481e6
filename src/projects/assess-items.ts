import type { GateRecord } from "../gates/gate.ts";
import type { QueueTask } from "../queues/queue-task.ts";
import { backlogOf } from "./backlog.ts";
import type { ProjectRecord } from "./project-record.ts";
import type { Decision, Item } from "./spec/spec-schema.ts";

/** All that a project's standing follows from. */
export interface Facts {
  project: ProjectRecord;
  /** By item: the latest revision of the task that does the item as it now reads. */
  tasks: Map<string, QueueTask>;
  /** By task: why it gets no further revision. */
  refusals: Map<string, string[]>;
  decisions: (Decision & { gate: GateRecord })[];
  /** The gate that asks to shrink the contract to the spec as it is now. */
  proposal?: GateRecord;
  /** How the spec's file differs from the pinned contract, if it does. */
  drift?: { problems?: string };
  /** The tip of the project's branch. */
  tip?: { branch: string; commit: string; tree: string };
  now: number;
}

/**
 * `pending`: an earlier item or a decision comes first. `ready`: it only lacks a task. `waiting`: its task waits
 * for a person. `stopped`: its task failed or was ended, and Pawl may not go on by itself.
 */
export const ITEM_STATES = [
  "pending",
  "ready",
  "queued",
  "active",
  "needs_revision",
  "waiting",
  "stopped",
  "done",
] as const;

type ItemState = (typeof ITEM_STATES)[number];

export interface ItemStanding {
  item: Item;
  state: ItemState;
  task?: QueueTask;
  /** The items and decisions that come first. */
  waitsFor: string[];
  isFollowUp: boolean;
}

export function assessItems(facts: Facts): ItemStanding[] {
  const { project, tasks, decisions } = facts;
  const undecided = decisions.filter(({ gate }) => gate.answer === undefined);

  return backlogOf(project).map((item, index) => {
    const task = tasks.get(item.id);
    const waitsFor = [
      ...item.needs.filter((id) => !isDelivered(tasks.get(id))),
      ...undecided.filter(({ blocks }) => blocks.includes(item.id)).map(({ id }) => id),
    ];
    const isFollowUp = index >= project.spec.backlog.length;
    const state = stateOf(task, facts);
    const isHeldBack = waitsFor.length > 0 && ["ready", "queued", "needs_revision"].includes(state);
    return { item, state: isHeldBack ? "pending" : state, task, waitsFor, isFollowUp };
  });
}

/** Work that is only held elsewhere is not on the project's branch. */
function isDelivered(task: QueueTask | undefined): boolean {
  return task?.judgement?.outcome === "landed" || task?.judgement?.outcome === "completed";
}

function stateOf(task: QueueTask | undefined, { refusals, now }: Facts): ItemState {
  if (task === undefined) return "ready";
  if (isDelivered(task)) return "done";
  if (task.state === "queued" || task.state === "active" || task.state === "waiting") return task.state;
  if (task.state === "parked") return (task.parking?.until ?? Infinity) <= now ? "queued" : "waiting";
  return task.judgement?.outcome === "needs_revision" && !refusals.has(task.id)
    ? "needs_revision"
    : "stopped";
}
