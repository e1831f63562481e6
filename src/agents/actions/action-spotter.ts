import type { ActionPatterns, SensitiveAction } from "../../core/action-classes.ts";
import { oneLine } from "../../core/text.ts";
import type { AgentEvent } from "../stream/events.ts";
import { classifyScript } from "./classify-script.ts";

const MOST_CALLS = 20;
const LONGEST_COMMAND = 1000;

/** Notes the tool calls that need confirmation. */
export class ActionSpotter {
  readonly #guarded: ActionPatterns;
  readonly #calls: { id: string; actions: SensitiveAction[]; isOver: boolean; wasRefused?: boolean }[] = [];

  constructor(guarded: ActionPatterns) {
    this.#guarded = guarded;
  }

  follow(event: AgentEvent): void {
    if (event.kind === "tool-start") this.#start(event.id, event.command ?? "");
    if (event.kind !== "tool-end") return;
    const call = this.#calls.find(({ id, isOver }) => id === event.id && !isOver);
    if (call !== undefined) Object.assign(call, { isOver: true, wasRefused: event.refused });
  }

  /** Only once such a call is over: half a deployment is worse than a whole one. */
  mustStop(): boolean {
    return this.#calls.length > 0 && this.#calls.every(({ isOver }) => isOver);
  }

  list(): SensitiveAction[] {
    return this.#calls.flatMap(({ actions, wasRefused }) =>
      actions.map((action) => ({ ...action, wasRefused })),
    );
  }

  #start(id: string, script: string): void {
    if (this.#calls.length >= MOST_CALLS) return;
    const actions = classifyScript(script, this.#guarded).map((action) => ({
      ...action,
      command: oneLine(action.command, LONGEST_COMMAND),
    }));
    if (actions.length > 0) this.#calls.push({ id, actions, isOver: false });
  }
}
