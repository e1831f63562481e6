import * as z from "zod";
import { joinLines, printable } from "../../core/text.ts";
import { isRefusal } from "./explain-failure.ts";
import type { GitHubClient } from "./github-client.ts";

/** `unrun`: it was canceled, or needs a person, which says nothing of the code. */
export type CiState = "pending" | "passed" | "skipped" | "failed" | "unrun";

export interface CiCheck {
  name: string;
  state: CiState;
}

interface Report extends CiCheck {
  /** What it said. It may take requests, so it is read only for a revision. */
  explain(): Promise<string>;
}

const LOG_TAIL = 6000;
const LOG_SEARCHED = 500_000;
const MOST_ANNOTATIONS = 20;
const MOST_EXPLAINED = 5;

const words = z.string().nullish();

const checkRunShape = z.object({
  id: z.coerce.string(),
  name: z.string(),
  status: z.string(),
  conclusion: words,
  html_url: words,
  app: z.object({ slug: words }).nullish(),
  output: z.object({ title: words, summary: words, text: words, annotations_count: z.number() }),
});

// The combined `state` is of no use: it is pending for ever on a commit that has only check runs.
const statusPageShape = z.object({
  statuses: z.array(
    z.object({ context: z.string(), state: z.string(), description: words, target_url: words }),
  ),
});

const annotationShape = z.object({ path: z.string(), start_line: z.number(), message: words });

const STATES = new Map<string, CiState>([
  ["pending", "pending"],
  ["success", "passed"],
  ["neutral", "skipped"],
  ["skipped", "skipped"],
  ["failure", "failed"],
  ["timed_out", "failed"],
  ["error", "failed"],
]);

/** The check runs and the commit statuses of one commit, in a stable order. */
export async function readCi(client: GitHubClient, commit: string): Promise<CiCheck[]> {
  const checks = (await readReports(client, commit)).map(({ name, state }) => ({ name, state }));
  return checks.sort((a, b) => a.name.localeCompare(b.name) || a.state.localeCompare(b.state));
}

export async function explainCi(client: GitHubClient, commit: string): Promise<string> {
  const failed = (await readReports(client, commit)).filter(({ state }) => state === "failed");
  const parts: string[] = [];
  for (const { name, explain } of failed.slice(0, MOST_EXPLAINED))
    parts.push(`== ${name}\n${await explain()}`);
  return printable(parts.join("\n\n"));
}

async function readReports(client: GitHubClient, commit: string): Promise<Report[]> {
  const runs = await client.list(`/commits/${commit}/check-runs`, checkRunShape, { filter: "latest" });
  const pages = await client.list(`/commits/${commit}/status`, statusPageShape);
  return [
    ...runs.map((run) => ({
      name: run.name,
      state: run.status === "completed" ? stateOf(run.conclusion) : "pending",
      explain: () => explainRun(client, run),
    })),
    ...pages
      .flatMap(({ statuses }) => statuses)
      .map(({ context, state, description, target_url }) => ({
        name: context,
        state: stateOf(state),
        explain: async () => joinLines([description, target_url]),
      })),
  ];
}

function stateOf(conclusion: string | null | undefined): CiState {
  return STATES.get(conclusion ?? "") ?? "unrun";
}

async function explainRun(client: GitHubClient, run: z.output<typeof checkRunShape>): Promise<string> {
  const { title, summary, text, annotations_count } = run.output;
  const annotations =
    annotations_count === 0 ? [] : await client.list(`/check-runs/${run.id}/annotations`, annotationShape);
  const said = joinLines([
    run.html_url,
    title,
    summary,
    ...annotations
      .slice(0, MOST_ANNOTATIONS)
      .map((each) => `${each.path}:${each.start_line}: ${each.message}`),
    text,
  ]);
  return joinLines([
    said.slice(0, LOG_TAIL),
    run.app?.slug === "github-actions" ? await readLog(client, run.id) : "",
  ]);
}

/** A job of GitHub Actions has the id of its check run. */
async function readLog(client: GitHubClient, job: string): Promise<string> {
  try {
    return cutToFailure(await client.readTail(`/actions/jobs/${job}/logs`, LOG_SEARCHED));
  } catch (error) {
    if (isRefusal(error, 403, 404, 410)) return "(Its log has expired, or the token may not read it.)";
    throw error;
  }
}

/** Each line starts with its time, and the job's clean-up steps follow the step that failed. */
function cutToFailure(log: string): string {
  const lines = log.split("\n").map((line) => line.replace(/^[\d-]{10}T[\d:.]+Z /, ""));
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  return lines.slice(0, end).join("\n").slice(-LOG_TAIL);
}
