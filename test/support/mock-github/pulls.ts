import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MockGitHub } from "./index.ts";
import { type Answer, invalid, NOT_FOUND, REPOSITORY, type Route } from "./route.ts";

/** A check run's conclusion, or `pending`. A name that starts with `status/` is a commit status, with its state. */
type Results = Record<string, string>;

const FIRST_JOB = 7001;

/** Pull requests over a real bare repository, which is where their heads are read and their merges made. */
export class Pulls {
  remote = "";
  rows = [];
  /** What CI says of a commit. `has` tells whether its tree holds a file. */
  ci: (has: (path: string) => boolean, commit: string) => Results = () => ({ build: "success" });
  log = "";
  /** Branch protection that refuses every merge. */
  needsReview = false;
  readonly #github: MockGitHub;
  readonly #answers = new Map<string, string | undefined>();

  constructor(github: MockGitHub) {
    this.#github = github;
  }

  /** Undefined when git fails. */
  git(...args: string[]) {
    const identity = ["-c", "user.name=GitHub", "-c", "user.email=github@example.invalid"];
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
    const { status, stdout } = spawnSync("git", ["-C", this.remote, ...identity, ...args], {
      encoding: "utf8",
      env,
    });
    return status === 0 ? stdout.trim() : undefined;
  }

  get(number: number | string) {
    const pull = this.rows.find((each) => each.number === Number(number));
    if (pull?.state !== "open") return pull;
    pull.head.sha = this.#tipOf(pull.head);
    pull.mergeable = this.#mergeTree(pull) !== undefined;
    pull.mergeable_state = [!pull.mergeable && "dirty", this.needsReview && "blocked", "clean"].find(Boolean);
    return pull;
  }

  close(number: number) {
    this.get(number).state = "closed";
  }

  merge(number: number | string, { sha, merge_method = "merge", commit_message = "" } = {}): Answer {
    const pull = this.get(number);
    if (pull.state !== "open" || !pull.mergeable) return [405, { message: "Pull Request is not mergeable" }];
    if (this.needsReview) return [405, { message: "At least 1 approving review is required." }];
    if (sha !== undefined && sha !== pull.head.sha) return [409, { message: "Head branch was modified." }];

    const parents = ["-p", pull.base.ref, ...(merge_method === "merge" ? ["-p", pull.head.sha] : [])];
    const commit =
      merge_method === "rebase"
        ? this.#rebase(pull)
        : this.git(
            "commit-tree",
            this.#mergeTree(pull),
            ...parents,
            "-m",
            `${pull.title}\n\n${commit_message}`,
          );
    this.git("update-ref", `refs/heads/${pull.base.ref}`, commit);
    Object.assign(pull, { state: "closed", merged_at: this.#github.stamp(), merge_commit_sha: commit });
    return [200, { sha: commit, merged: true }];
  }

  routes: Route[] = [
    [/^GET \/pulls$/, ({ query }) => [200, this.#list(query)]],
    [/^POST \/pulls$/, ({ body }) => this.#create(body)],
    [/^GET \/pulls\/(\d+)$/, (_, number) => (this.get(number) ? [200, this.get(number)] : NOT_FOUND)],
    [/^PATCH \/pulls\/(\d+)$/, ({ body }, number) => [200, Object.assign(this.get(number), body)]],
    [/^PUT \/pulls\/(\d+)\/merge$/, ({ body }, number) => this.merge(number, body)],
    [/^GET \/commits\/(\w+)\/check-runs$/, (_, commit) => this.#checkRuns(commit)],
    [/^GET \/commits\/(\w+)\/status$/, (_, commit) => this.#status(commit)],
    [
      /^GET \/check-runs\/\d+\/annotations$/,
      () => [200, [{ path: "src/a.c", start_line: 7, message: "Annotated" }]],
    ],
    // A job of Actions has the id of its check run.
    [
      new RegExp(`^GET /actions/jobs/${FIRST_JOB}/logs$`),
      () => [302, "", { location: `${this.#github.url}/signed/log` }],
    ],
    [/^GET \/signed\/log$/, () => [200, this.log]],
  ];

  /** A head with no owner before it filters nothing. */
  #list({ state = "open", head = "", base }: Record<string, string>) {
    const rows = this.rows.map(({ number }) => this.get(number)).reverse();
    return rows
      .filter((pull) => state === "all" || pull.state === state)
      .filter(
        (pull) => (!head.includes(":") || pull.head.label === head) && (!base || pull.base.ref === base),
      )
      .map(({ mergeable: _, mergeable_state: __, ...simple }) => simple);
  }

  #create({ title, body, head, base }): Answer {
    const label = `${REPOSITORY.split("/")[0]}:${head}`;
    if (this.#list({ head: label, base }).length > 0)
      return invalid(`A pull request already exists for ${label}.`);
    if (!this.git("rev-list", `${base}..${head}`)) return invalid(`No commits between ${base} and ${head}`);
    const { number } = this.#github.issues.open(this.#github.viewer, { title, body, pull_request: {} });
    const html_url = `https://github.invalid/${REPOSITORY}/pull/${number}`;
    const sides = { head: { ref: head, label }, base: { ref: base } };
    this.rows.push({ number, html_url, title, body, state: "open", merged_at: null, ...sides });
    return [201, this.get(number)];
  }

  #resultsOn(commit: string, isStatus: boolean) {
    const results = this.ci(
      (path) => this.#recall("cat-file", "-e", `${commit}:${path}`) !== undefined,
      commit,
    );
    return Object.entries(results).filter(([name]) => name.startsWith("status/") === isStatus);
  }

  #checkRuns(commit: string): Answer {
    const check_runs = this.#resultsOn(commit, false).map(([name, result], index) => ({
      id: FIRST_JOB + index,
      name,
      status: result === "pending" ? "in_progress" : "completed",
      conclusion: result === "pending" ? null : result,
      html_url: `https://github.invalid/${REPOSITORY}/runs/${index + 1}`,
      app: { slug: "github-actions" },
      output: { title: null, summary: `${name} says ${result}`, text: null, annotations_count: 1 },
    }));
    return [200, { total_count: check_runs.length, check_runs }];
  }

  #status(sha: string): Answer {
    const statuses = this.#resultsOn(sha, true).map(([context, state]) => ({
      context,
      state,
      description: `${context} says ${state}`,
      target_url: null,
    }));
    const has = (...states: string[]) => statuses.some(({ state }) => states.includes(state));
    // With no status at all, the combined state is pending for ever.
    const unfailed = statuses.length === 0 || has("pending") ? "pending" : "success";
    const state = has("failure", "error") ? "failure" : unfailed;
    return [200, { state, statuses, sha, total_count: statuses.length, url: `${this.#github.url}/status` }];
  }

  #mergeTree({ base, head }) {
    return this.#recall("merge-tree", "--write-tree", this.#tipOf(base), this.#tipOf(head));
  }

  /** GitHub makes each commit anew, with its message, even where it could fast-forward. */
  #rebase({ base, head }) {
    let tip = this.#tipOf(base);
    for (const commit of this.git("rev-list", "--reverse", `${tip}..${head.sha}`).split("\n")) {
      const ours = this.git("commit-tree", `${tip}^{tree}`, "-p", `${commit}^`, "-m", "ours");
      const tree = this.git("merge-tree", "--write-tree", ours, commit);
      tip = this.git("commit-tree", tree, "-p", tip, "-m", this.git("log", "-1", "--format=%B", commit));
    }
    return tip;
  }

  /** Polls are frequent, so they start no git. A branch that has moved since the clone has a file. */
  #tipOf({ ref }) {
    const file = join(this.remote, "refs/heads", ref);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : this.#recall("rev-parse", ref);
  }

  /** For a question whose answer cannot change. */
  #recall(...args: string[]) {
    const key = args.join(" ");
    if (!this.#answers.has(key)) this.#answers.set(key, this.git(...args));
    return this.#answers.get(key);
  }
}
