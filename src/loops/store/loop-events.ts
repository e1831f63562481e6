import type { Boundary, Ending, LoopSpec, Matter, Miss, OpenTick } from "../loop.ts";

export type LoopEvent =
  /** `isProven` is false when what it runs has changed. */
  | { type: "loop.registered"; spec: LoopSpec; isProven: boolean }
  | { type: "loop.proven" | "loop.paused" | "loop.resumed" | "loop.retired" }
  /** With no `dueAt`, nothing more falls due. */
  | { type: "loop.scheduled"; dueAt?: number; clockFloor?: number; intervalMs?: number }
  | { type: "loop.missed"; miss: Miss }
  | { type: "loop.bounded"; boundary: Boundary; soundDigest?: string }
  | ({ type: "loop.started" } & Omit<OpenTick, "startedAt">)
  | ({ type: "loop.ended"; isStrike: boolean } & Ending)
  /** The intent to file a candidate under this marker. */
  | { type: "loop.proposing"; id: string }
  | { type: "loop.raised"; matter: Matter }
  | { type: "loop.settled"; id: string };
