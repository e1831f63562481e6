import type { ActionPatterns, SensitiveAction } from "../../core/action-classes.ts";
import { oneLine } from "../../core/text.ts";
import type { AgentEvent } from "../stream/events.ts";
import { classifyScript } from "./classify-script.ts";

const MOST_CALLS = 20;
const LONGEST_COMMAND = 1000;

interface Call {
  id: string;
  actions: SensitiveAction[];
  isOver: boolean;
  wasRefused?: boolean;
}

/** Notes the tool calls that need confirmation. */
export class ActionSpotter {
  readonly #guarded: ActionPatterns;
  readonly #calls: Call[] = [];

  constructor(guarded: ActionPatterns) {
    this.#guarded = guarded;
  }

  follow(event: AgentEvent): void {
    if (event.kind === "tool-start" || event.kind === "tool-command")
      this.#start(event.id, event.command ?? "");
    if (event.kind !== "tool-end") return;
    const call = this.#findOpen(event.id);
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

  #findOpen(id: string): Call | undefined {
    return this.#calls.find((call) => call.id === id && !call.isOver);
  }

  #start(id: string, script: string): void {
    if (this.#calls.length >= MOST_CALLS || this.#findOpen(id) !== undefined) return;
    const actions = classifyScript(script, this.#guarded).map((action) => ({
      ...action,
      command: oneLine(action.command, LONGEST_COMMAND),
    }));
    if (actions.length > 0) this.#calls.push({ id, actions, isOver: false });
  }
}
