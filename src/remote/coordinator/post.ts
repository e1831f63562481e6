import { randomBytes } from "node:crypto";
import { join, relative } from "node:path";
import type * as z from "zod";
import type { Places } from "../../config/places.ts";
import { MINUTE } from "../../core/duration.ts";
import type { Mask } from "../../core/secrets.ts";
import { readLink, tryLink } from "../../process/links.ts";
import type { Exchange } from "../exchange.ts";
import { packValue, unpackValue } from "../parcels.ts";
import { type Dispatch, type Parcel, PROTOCOL, type Terms } from "../protocol.ts";
import type { Server } from "../temporal/server.ts";
import type { Lookout } from "./lookout.ts";

// For transfers, which no limit of the user's covers.
const SPARE_MS = 60 * MINUTE;

/** What all of a run's dealings with workers share. */
export interface Post {
  run: string;
  places: Places;
  server: Server;
  exchange: Exchange;
  lookout: Lookout;
  terms: Terms;
  /** Packed once for the run. */
  packTerms(): Promise<Parcel>;
  /** Hides this machine's secrets in free text. */
  mask: Mask;
}

/** Sets this journal's activities and refs apart from those of another clone, or of a journal that was deleted. */
function coordinatorIdOf({ state }: Places): string {
  const file = join(state, "coordinator-id");
  const fresh = randomBytes(6).toString("hex");
  return tryLink(fresh, file) ? fresh : (readLink(file) ?? fresh);
}

export function channelOf(places: Places, run: string): string {
  return `${coordinatorIdOf(places)}/${run}`;
}

/** A transcript's folder names the run, the task and the attempt, so the next runner arrives at the same id. */
export function activityIdOf(places: Places, folder: string): string {
  return `${coordinatorIdOf(places)}/${relative(places.state, folder)}`;
}

/** Puts on the git remote all that a worker will need. */
export async function prepareDispatch(post: Post, order: unknown, commits: string[]): Promise<Dispatch> {
  const { exchange } = post;
  const [terms, packed] = await Promise.all([
    post.packTerms(),
    packValue(exchange, order),
    exchange.publish(commits),
  ]);
  return { protocol: PROTOCOL, channel: exchange.channel, commits, terms, order: packed };
}

export async function readReply<T>({ exchange }: Post, schema: z.ZodType<T>, reply: Parcel): Promise<T> {
  return schema.parse(await unpackValue(exchange, reply));
}

/**
 * A worker's supervisor enforces the real limits. This one only ends an activity that beats and gets nowhere,
 * and leaves room for a wait behind another job, for setup and for hooks.
 */
export function backstopOf({ limits }: Terms, { agents = 0, checks = 0 }): number {
  return 2 * (agents * limits.wallMs + (checks + 4) * limits.checkMs) + SPARE_MS;
}
