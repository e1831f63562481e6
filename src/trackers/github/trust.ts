import * as z from "zod";
import { MINUTE } from "../../core/duration.ts";
import type { Author } from "../tracker.ts";
import { isRefusal } from "./explain-failure.ts";
import type { GitHubClient } from "./github-client.ts";

const KEPT_MS = MINUTE;

// These spare a request for each passer-by. The others prove nothing: a MEMBER may have only read access.
const STRANGERS = ["NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR", "MANNEQUIN"];

export type Identify = (login: string, association?: string) => Promise<Author>;

/** Trusts those who may write to the repository, and the accounts that are listed. */
export function createIdentify(client: GitHubClient, listed: string[]): Identify {
  const known = new Map<string, { trusted: boolean; at: number }>();
  return async (name, association = "") => {
    if (listed.some((each) => each.toLowerCase() === name.toLowerCase())) return { name, trusted: true };
    if (STRANGERS.includes(association)) return { name, trusted: false };

    const kept = known.get(name);
    if (kept !== undefined && Math.abs(client.now() - kept.at) < KEPT_MS)
      return { name, trusted: kept.trusted };
    const trusted = await mayWrite(client, name);
    known.set(name, { trusted, at: client.now() });
    return { name, trusted };
  };
}

async function mayWrite(client: GitHubClient, username: string): Promise<boolean> {
  try {
    const shape = z.object({ permission: z.string() });
    const { permission } = await client.send("GET /collaborators/{username}/permission", shape, { username });
    return permission === "admin" || permission === "write";
  } catch (error) {
    if (isRefusal(error, 404)) return false;
    throw error;
  }
}
