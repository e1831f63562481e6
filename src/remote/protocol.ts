import * as z from "zod";
import type { Config } from "../config/config-schema.ts";
import type { AttemptOrder, CheckOrder, ConsultOrder } from "../engine/executor.ts";
import type { LocalSettings } from "../engine/local/site.ts";

/** Goes up with any change to what this file describes, or to the engine's orders and results. */
export const PROTOCOL = 1;

export const commitSchema = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);

/** A text of any size: itself, or a commit on the git remote that holds it. */
export const parcelSchema = z.union([z.object({ text: z.string() }), z.object({ commit: commitSchema })]);
export type Parcel = z.output<typeof parcelSchema>;

/** The input of an activity that does work. */
export const dispatchSchema = z.object({
  protocol: z.literal(PROTOCOL, "the coordinator and this worker run versions of Pawl that do not match"),
  /** Names the run's refs on the git remote. */
  channel: z.string().regex(/^[\w-]+\/[\w-]+$/),
  /** What the work needs from the remote. */
  commits: z.array(commitSchema),
  /** Each holds JSON. */
  terms: parcelSchema,
  order: parcelSchema,
});
export type Dispatch = z.output<typeof dispatchSchema>;

/** The settings of a run that a worker follows. The rest depend on the machine, and are the worker's to settle. */
export interface Terms
  extends Omit<
      LocalSettings,
      "copies" | "documents" | "confinements" | "confinesChecks" | "endsAgentsWithRunner"
    >,
    Pick<Config, "confine"> {
  /** Patterns, and never content: each worker copies its own files. */
  copy: string[];
  /** Path and content, in base64. */
  documents: [string, string][];
}

export interface SentAttempt
  extends Omit<AttemptOrder, "folder" | "ref" | "secret" | "reporting" | "onCheckpoint"> {
  /** The text of the earlier report, if there is one. */
  reporting?: { earlier?: string };
  hasSecret: boolean;
}

export type SentConsultation = Omit<ConsultOrder, "folder">;
export type SentChecks = CheckOrder;

/** A part of a transcript, in base64. */
export const chunkSchema = z.object({ offset: z.int().nonnegative(), bytes: z.string() });
export type Chunk = z.output<typeof chunkSchema>;

const amount = z.number().nonnegative().optional();
export const usageSchema = z.object({
  costUsd: amount,
  inputTokens: amount,
  cachedTokens: amount,
  outputTokens: amount,
});

export const BEAT_MS = 1000;

/** What a heartbeat carries. Temporal keeps only the latest. */
export const beatSchema = z.object({
  /** The end of the transcript. Absent until the agent has started. */
  tail: chunkSchema.optional(),
  usage: usageSchema.optional(),
  lastAction: z.string().optional(),
  checkpoint: z.string().optional(),
  /** The attempt waits for its secret, sealed for this key. */
  publicKey: z.string().optional(),
});
export type Beat = z.output<typeof beatSchema>;

export const introductionSchema = z.object({
  name: z.string(),
  jobs: z.number(),
  labels: z.array(z.string()),
  /** The known agents that it has installed. */
  agents: z.array(z.string()),
  /** The ids of the tasks that it is attempting. */
  tasks: z.array(z.string()),
});
export type Introduction = z.output<typeof introductionSchema>;

/** One try of one activity, as Temporal hands it to a worker. */
export interface Delivery {
  id: string;
  runId?: string;
  tryNumber: number;
}

/** Why a disowned activity ended. Temporal keeps it, so it tells a restarted coordinator too. */
export const UNDELIVERED = "It did not reach its worker in time, so Pawl sends it again.";

/** Why an activity failed whose worker died and has started again. */
export const ABANDONED = "Its worker died, and has started again.";

/** What a worker does. The first three return a parcel that holds a reply of `replies.ts`. */
export interface Activities {
  attempt(dispatch: Dispatch): Promise<Parcel>;
  check(dispatch: Dispatch): Promise<Parcel>;
  consult(dispatch: Dispatch): Promise<Parcel>;
  introduce(): Promise<Introduction>;
  /** More of a running activity's transcript than a heartbeat holds. */
  read(activity: string, offset: number): Promise<Chunk>;
  /** Null: the secret is gone. */
  confide(activity: string, sealed: string | null): Promise<true>;
  /** True: this worker has not had it, and will refuse it should it still arrive. */
  disown(delivery: Delivery): Promise<boolean>;
}
