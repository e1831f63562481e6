import { once } from "node:events";
import { type Host, SILENT_HOST } from "../app/host.ts";
import { messageOf } from "../core/errors.ts";
import { describeEvent } from "../operations/views/describe-event.ts";
import type { SendResult, Sink } from "../outbox/sink.ts";
import type * as api from "./api.d.ts";

type Hooks = Pick<api.RunPlanOptions, "sinks" | "onEvent" | "onNote">;

/** It prints nothing and catches no signal: the process is the caller's. */
export function createLibraryHost(
  { sinks = {}, onEvent, onNote = () => {} }: Hooks,
  interrupt: AbortSignal,
): Host {
  return {
    ...SILENT_HOST,
    notify: onNote,
    // Async, so that a hook that rejects is caught like one that throws.
    async onEvent({ event, at }) {
      const task = "task" in event ? event.task : undefined;
      try {
        await onEvent?.({ type: event.type, task, at: new Date(at), line: describeEvent(event) });
      } catch (error) {
        onNote(`warning: onEvent threw: ${messageOf(error)}`);
      }
    },
    catchInterrupt: () => interrupt,
    sinks: Object.fromEntries(Object.entries(sinks).map(([name, deliver]) => [name, sinkOf(deliver)])),
  };
}

function sinkOf(deliver: api.Sink): Sink {
  return {
    findObstacle: () => undefined,
    paceOf: () => undefined,
    readBack: async () => ({ is: "unsupported", reason: "A function cannot be read" }),
    async send({ id, kind, text, gate, mayRepeat }, signal): Promise<SendResult> {
      const giveUp = once(signal, "abort").then(() => Promise.reject(new Error("The sink did not finish")));
      try {
        await Promise.race([giveUp, deliver({ id, kind, text, gate, mayRepeat }, signal)]);
        return { is: "sent" };
      } catch (error) {
        return { is: "deferred", reason: messageOf(error), mayHaveArrived: true };
      } finally {
        giveUp.catch(() => {});
      }
    },
  };
}
