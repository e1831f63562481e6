import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import * as z from "zod";
import type { GitHubConfig } from "../../config/github-schema.ts";
import type { Places } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { HOUR, MINUTE, SECOND } from "../../core/duration.ts";
import { createMask, type Environment, type Mask } from "../../core/secrets.ts";
import { readTextIfPresent, saveIfPossible } from "../../process/files.ts";
import { TrackerUnreadable } from "../tracker.ts";
import { createConditionalFetch } from "./conditional-fetch.ts";
import { explainFailure, rateLimited } from "./explain-failure.ts";
import { type GitHubAddress, locateGitHub } from "./locate-github.ts";

const Client = Octokit.plugin(paginateRest, retry, throttling);

const API_VERSION = "2022-11-28";
const LONGEST_WAIT_MS = MINUTE + 5 * SECOND;
const MOST_WAITS = 2;
const LONGEST_LIMIT_MS = HOUR + MINUTE;

type Values = Record<string, unknown>;

export interface GitHubContext {
  config: { github?: GitHubConfig };
  places: Places;
  root: string;
  environment?: Environment;
  now?: () => number;
  sleep?: (ms: number) => Promise<void>;
}

export async function connectGitHub(context: GitHubContext): Promise<GitHubClient> {
  const { config, root, environment = process.env } = context;
  return new GitHubClient(await locateGitHub(config.github ?? {}, root, environment), context);
}

/** One repository's REST API. Paths start below `/repos/OWNER/NAME`, and every failure is a `TrackerUnreadable`. */
export class GitHubClient {
  readonly address: GitHubAddress;
  readonly now: () => number;
  /** How long to pause before looking again. */
  readonly pauseMs: number;
  readonly sleep: (ms: number) => Promise<void>;
  readonly #octokit: InstanceType<typeof Client>;
  readonly #limitFile: string;
  readonly #mask: Mask;

  constructor(address: GitHubAddress, context: GitHubContext) {
    const { config, places, environment = process.env, now = Date.now, sleep = setTimeout } = context;
    const folder = join(places.state, "github");
    const isPaced = config.github?.pace !== false;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.address = address;
    this.now = now;
    this.sleep = sleep;
    this.pauseMs = isPaced ? SECOND : 1;
    this.#limitFile = join(folder, `limit-${digestOf([address.api, address.token])}`);
    this.#mask = createMask(environment, { [address.tokenEnv]: address.token });
    this.#octokit = new Client({
      auth: address.token,
      baseUrl: address.api,
      userAgent: "pawl",
      request: { fetch: createConditionalFetch(address, folder) },
      retry: { retries: 2, retryAfterBaseValue: this.pauseMs, doNotRetry: CLIENT_ERRORS },
      // The plugin spaces out writes. Limits are waited for below, where every process hears of them.
      throttle: { enabled: isPaced, onRateLimit: () => false, onSecondaryRateLimit: () => false },
    });
  }

  /** A POST is sent once, unless it is said to be repeatable: its answer may be all that was lost. */
  async send<T>(route: string, schema: z.ZodType<T>, values: Values = {}, isRepeatable = false): Promise<T> {
    const [method = "", path = ""] = route.split(" ");
    const request = method === "POST" && !isRepeatable ? { retries: 0 } : {};
    const options = { ...this.#optionsOf(values), request };
    const { data } = await this.#call(() =>
      this.#octokit.request(`${method} ${this.#pathOf(path)}`, options),
    );
    return parseAnswer(schema, data, route);
  }

  /** Every page. */
  async list<T>(path: string, schema: z.ZodType<T>, values: Values = {}): Promise<T[]> {
    const options = this.#optionsOf({ per_page: 100, ...values });
    const rows = await this.#call(async () => {
      const pages: unknown[] = [];
      for await (const { data, url } of this.#octokit.paginate.iterator(
        `GET ${this.#pathOf(path)}`,
        options,
      )) {
        // The plugin turns a 409 into an empty page, which alone has no address.
        if (url === undefined) throw new Error("it answered with a conflict");
        pages.push(data);
      }
      return pages.flat();
    });
    return parseAnswer(z.array(schema), rows, path);
  }

  async query<T>(query: string, schema: z.ZodType<T>, variables: Values): Promise<T> {
    const [owner, name] = this.address.repository.split("/");
    const data = await this.#call(() => this.#octokit.graphql(query, { owner, name, ...variables }));
    return parseAnswer(schema, data, "a query");
  }

  /** The end of a text that may be too large to hold. */
  readTail(path: string, length: number): Promise<string> {
    const options = { ...this.#optionsOf({}), request: { parseSuccessResponseBody: false } };
    return this.#call(async () => {
      const { data } = await this.#octokit.request(`GET ${this.#pathOf(path)}`, options);
      const stream = z.instanceof(ReadableStream).parse(data);
      let tail = "";
      for await (const text of stream.pipeThrough(new TextDecoderStream()))
        tail = (tail + text).slice(-length);
      return tail;
    });
  }

  #pathOf(path: string): string {
    return `/repos/${this.address.repository}${path}`;
  }

  /** What Pawl writes may quote a check's output, and the repository may be public. */
  #optionsOf(values: Values): Values {
    const texts = ["title", "body", "commit_message"].flatMap((name) => {
      const value = values[name];
      return typeof value === "string" ? [[name, this.#mask(value)]] : [];
    });
    return { ...values, ...Object.fromEntries(texts), headers: { "x-github-api-version": API_VERSION } };
  }

  /** While a limit holds, no process of this repository asks again: GitHub bans those that do. */
  async #call<T>(request: () => Promise<T>): Promise<T> {
    for (let waits = 0; ; waits++) {
      const until = Number(readTextIfPresent(this.#limitFile) ?? 0);
      const leftMs = until - this.now();
      // No limit lasts longer, unless the clock has been set back.
      if (leftMs > 0 && leftMs <= LONGEST_LIMIT_MS) {
        if (leftMs > LONGEST_WAIT_MS) throw rateLimited(until);
        await this.sleep(leftMs);
      }
      try {
        return await request();
      } catch (error) {
        const failure = explainFailure(error, this.address, this.now());
        if (failure.retryAt === undefined) throw failure;
        saveIfPossible(this.#limitFile, failure.retryAt);
        if (waits === MOST_WAITS) throw failure;
      }
    }
  }
}

const CLIENT_ERRORS = Array.from({ length: 100 }, (_, index) => 400 + index);

function parseAnswer<T>(schema: z.ZodType<T>, data: unknown, route: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new TrackerUnreadable({
    fault: "malformed",
    message: `The answer to ${route} is not one of GitHub's.`,
    fix: "Check github.url, and any proxy in between.",
  });
}
