import * as z from "zod";
import type { GitHubClient } from "./github-client.ts";
import { type CiCheck, readCi } from "./read-ci.ts";

export type MergeMethod = "merge" | "squash" | "rebase";

/** A pull request as GitHub showed it. */
export interface Sighting {
  state: "open" | "closed" | "merged";
  head: string;
  hasConflict: boolean;
  /** GitHub's word on whether it may be merged, such as `blocked`. */
  mergeState?: string;
  checks: CiCheck[];
}

interface PullDraft {
  branch: string;
  base: string;
  /** The commit that was pushed. */
  head: string;
  title: string;
  body: string;
}

const pullShape = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  merged_at: z.string().nullable(),
  head: z.object({ sha: z.string().regex(/^[0-9a-f]+$/) }),
  /** Null while GitHub works it out. */
  mergeable: z.boolean().nullish(),
  mergeable_state: z.string().optional(),
});

export async function confirmAccess(client: GitHubClient): Promise<void> {
  await client.send("GET /pulls", z.array(z.unknown()), { per_page: 1 });
}

/** Safe to repeat: it looks before it creates, and GitHub refuses a second open one for a branch. */
export async function openOrUpdatePull(
  client: GitHubClient,
  { branch, base, head, title, body }: PullDraft,
): Promise<{ number: number; url: string }> {
  const [owner] = client.address.repository.split("/");
  const earlier = await client.list("/pulls", pullShape, { state: "all", head: `${owner}:${branch}` });
  // One that was closed on this very commit has had its answer.
  const known =
    earlier.find(({ state }) => state === "open") ?? earlier.find((each) => each.head.sha === head);
  if (known?.state === "open") await client.send(`PATCH /pulls/${known.number}`, pullShape, { body });
  const pull = known ?? (await client.send("POST /pulls", pullShape, { head: branch, base, title, body }));
  return { number: pull.number, url: pull.html_url };
}

export async function sightPull(client: GitHubClient, number: number): Promise<Sighting> {
  const pull = await client.send(`GET /pulls/${number}`, pullShape);
  const head = pull.head.sha;
  if (pull.state === "closed")
    return { state: pull.merged_at === null ? "closed" : "merged", head, hasConflict: false, checks: [] };
  const checks = await readCi(client, head);
  return {
    state: "open",
    head,
    hasConflict: pull.mergeable === false,
    mergeState: pull.mergeable_state,
    checks,
  };
}

/** GitHub refuses unless the head is still `head`. Returns the base's new commit. */
export async function mergePull(
  client: GitHubClient,
  { number, head, method, message }: { number: number; head: string; method: MergeMethod; message: string },
): Promise<string> {
  const values = { sha: head, merge_method: method, ...(method === "squash" && { commit_message: message }) };
  return (await client.send(`PUT /pulls/${number}/merge`, z.object({ sha: z.string() }), values)).sha;
}
