import { stripVTControlCharacters } from "node:util";
import type { ActionPatterns } from "../../core/action-classes.ts";
import type { Phase, Watcher } from "../../process/watcher.ts";
import { ActionSpotter } from "../actions/action-spotter.ts";
import type { AgentSummary, Conversation, Fault } from "../types.ts";
import { appendTail, shortLine } from "./bounded-text.ts";
import type { AgentEvent, StreamFormat } from "./events.ts";
import { parseRecord } from "./json.ts";
import { ProviderHealth } from "./provider-health.ts";
import { UsageMeter } from "./usage-meter.ts";

const OPEN_TOOL_LIMIT = 256;
const DENIAL_LIMIT = 20;
const DIAGNOSTIC_LIMIT = 4_096;
/** An id is passed back as an argument, where it must not read as an option. */
const CONVERSATION_ID = /^[^\s\p{Cc}-][^\p{Cc}]{0,255}$/u;

/** Watches an agent that prints one JSON record a line. */
export class RecordWatcher implements Watcher<AgentSummary> {
  readonly #format: StreamFormat;
  readonly #resume: Conversation | undefined;
  readonly #meter = new UsageMeter();
  readonly #health = new ProviderHealth();
  /** What each call under way is doing, by its id. */
  readonly #openTools = new Map<string, string>();
  readonly #denials = new Set<string>();
  readonly #actions: ActionSpotter;
  #conversationId: string | undefined;
  /** Absent while the agent's latest act is its message. */
  #action: string | undefined;
  #text = "";
  #finished = false;

  constructor(format: StreamFormat, resume: Conversation | undefined, guarded: ActionPatterns = {}) {
    this.#actions = new ActionSpotter(guarded);
    this.#format = format;
    this.#resume = resume;
    this.#conversationId = resume?.id;
  }

  read(lines: string, stream: "stdout" | "stderr"): boolean {
    let progressed = false;
    for (const line of lines.split("\n")) {
      if (line === "") continue;
      const events = stream === "stdout" ? this.#readOutput(line) : this.#readDiagnostic(line);
      for (const event of events) this.#apply(event);
      // While the provider is failing, whatever the agent prints is only noise about that.
      if (stream === "stdout" && this.#health.fault === undefined) progressed = true;
    }
    return progressed;
  }

  phase(): Phase {
    if (this.#health.isHopeless() || this.#actions.mustStop()) return "hopeless";
    if (this.#finished) return "finished";
    return this.#openTools.size > 0 && this.#health.fault === undefined ? "in-tool" : "working";
  }

  summary(): AgentSummary {
    const { fault } = this.#health;
    const id = fault?.kind === "conversation-lost" ? undefined : this.#conversationId;
    // An agent that answers under another id has started a conversation, with totals of its own.
    const earlier = this.#resume !== undefined && this.#resume.id === id ? this.#resume.totals : {};
    const actions = this.#actions.list();
    const lastAction = shortLine(fault?.message ?? this.#action ?? this.#text);
    return {
      usage: this.#meter.share(earlier),
      finalText: this.#text,
      finished: this.#finished,
      denials: [...this.#denials],
      ...(id !== undefined && { conversation: { id, totals: this.#meter.totals(earlier) } }),
      ...(lastAction !== "" && { lastAction }),
      ...(actions.length > 0 && { actions }),
      ...(fault !== undefined && { fault }),
    };
  }

  #readOutput(line: string): AgentEvent[] {
    const record = parseRecord(line);
    if (record !== undefined) return this.#format.readRecord(record);
    // A record too long to arrive whole is most likely a tool's result. Left open, that call would
    // switch off the idle limit for good.
    if (line.startsWith("{")) this.#openTools.clear();
    return [];
  }

  #readDiagnostic(line: string): AgentEvent[] {
    if (this.#finished || this.#format.readDiagnostic === undefined) return [];
    return this.#format.readDiagnostic(stripVTControlCharacters(line.slice(0, DIAGNOSTIC_LIMIT)));
  }

  #apply(event: AgentEvent): void {
    this.#actions.follow(event);
    switch (event.kind) {
      case "begin":
        this.#finished = false;
        break;
      case "conversation":
        if (CONVERSATION_ID.test(event.id)) this.#conversationId = event.id;
        break;
      case "text":
        this.#say(event.text, event.partial === true);
        break;
      case "tool-start":
        this.#startTool(shortLine(event.id), event.action);
        break;
      case "tool-command":
        break;
      case "tool-end":
        this.#endTool(shortLine(event.id), event.refused === true);
        break;
      case "denied":
        this.#deny(event.action);
        break;
      case "trouble":
        this.#health.fail(event.fault);
        break;
      case "end":
        this.#finish(event.fault);
        break;
      default:
        this.#meter.record(event);
    }
  }

  #startTool(id: string, action: string | undefined): void {
    if (this.#openTools.size < OPEN_TOOL_LIMIT) this.#openTools.set(id, shortLine(action ?? id));
    this.#advance(action ?? this.#action);
  }

  #endTool(id: string, refused: boolean): void {
    if (refused) this.#deny(this.#openTools.get(id) ?? id);
    this.#openTools.delete(id);
  }

  #deny(action: string): void {
    if (this.#denials.size < DENIAL_LIMIT) this.#denials.add(shortLine(action));
  }

  #say(text: string, partial: boolean): void {
    const continues = partial && this.#action === undefined;
    this.#text = appendTail(continues ? this.#text : "", text);
    this.#advance(undefined);
  }

  #advance(action: string | undefined): void {
    this.#action = action;
    if (!this.#finished) this.#health.recover();
  }

  #finish(fault: Fault | undefined): void {
    this.#finished = true;
    this.#openTools.clear();
    if (fault === undefined) this.#health.recover();
    else this.#health.fail(fault);
  }
}
