import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Issues } from "./issues.ts";
import { Pulls } from "./pulls.ts";
import { type Answer, NOT_FOUND, REPOSITORY, type Route } from "./route.ts";

export { REPOSITORY };
export const GITHUB_TOKEN = "ghp_mock0123456789abcdef";

/** `lose` does what was asked and drops the connection; `drop` drops it first. A function runs before the request. */
type Mishap = "lose" | "drop" | Answer | (() => void);

/** One repository of GitHub's REST API on loopback, after its OpenAPI description and its pages on limits. */
export class MockGitHub {
  url = "";
  now = Date.now;
  /** Whose the token is. */
  viewer = "maintainer";
  token = GITHUB_TOKEN;
  permissions: Record<string, string> = { maintainer: "admin", writer: "write", reader: "read" };
  /** GitHub may give fewer rows than were asked for. */
  pageSize = 100;
  /** Of the primary rate limit. */
  remaining = 5000;
  resetAt = 0;
  /** Such as `GET /issues 200`. */
  requests: string[] = [];
  issues = new Issues(this);
  pulls = new Pulls(this);
  #mishaps: { pattern: RegExp; mishap: Mishap }[] = [];
  #server = createServer((request, response) => this.#serve(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** The `github` key of a config that points here. */
  get config() {
    return { url: this.url, repository: REPOSITORY, pace: false };
  }

  /** Each befalls the next request that matches. */
  befall(pattern: RegExp, ...mishaps: Mishap[]) {
    this.#mishaps.push(...mishaps.map((mishap) => ({ pattern, mishap })));
  }

  count(pattern: RegExp) {
    return this.requests.filter((line) => pattern.test(line)).length;
  }

  /** GitHub's times are whole seconds. */
  stamp() {
    return new Date(this.now()).toISOString().replace(/\.\d+/, "");
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? "", this.url);
    const line = `${request.method} ${url.pathname.replace(`/repos/${REPOSITORY}`, "")}`;
    const body = JSON.parse((await text(request)) || "{}");
    const index = this.#mishaps.findIndex(({ pattern }) => pattern.test(line));
    const mishap = index === -1 ? undefined : this.#mishaps.splice(index, 1)[0].mishap;
    if (typeof mishap === "function") mishap();
    if (mishap === "drop") return request.socket.destroy();

    const answer = Array.isArray(mishap)
      ? mishap
      : (this.#admit(request, line) ?? this.#route(line, url, body));
    if (mishap === "lose") return request.socket.destroy();
    const [status, document, headers] = answer;
    const content = typeof document === "string" ? document : JSON.stringify(document);
    const etag = `W/"${createHash("sha1")
      .update(content)
      .update(headers?.link ?? "")
      .digest("hex")}"`;
    const isUnchanged = status === 200 && request.headers["if-none-match"] === etag;
    if (!isUnchanged && this.remaining > 0) this.remaining--;
    this.requests.push(`${line} ${isUnchanged ? 304 : status}`);
    response.writeHead(isUnchanged ? 304 : status, {
      "content-type": typeof document === "string" ? "text/plain" : "application/json; charset=utf-8",
      date: new Date(this.now()).toUTCString(),
      "x-ratelimit-remaining": this.remaining,
      "x-ratelimit-reset": Math.ceil(this.resetAt / 1000),
      etag,
      ...headers,
    });
    return response.end(isUnchanged ? undefined : content);
  }

  #admit({ headers }: IncomingMessage, line: string): Answer | undefined {
    if (line.startsWith("GET /signed/")) return undefined;
    if (headers["user-agent"] === undefined)
      return [403, { message: "Request forbidden by administrative rules." }];
    if (headers.authorization?.replace(/^(token|bearer) /i, "") !== this.token)
      return [401, { message: "Bad credentials" }];
    if (this.remaining === 0 && this.now() >= this.resetAt) this.remaining = 5000;
    return this.remaining > 0 ? undefined : [403, { message: "API rate limit exceeded for user ID 1." }];
  }

  #route(line: string, url: URL, body): Answer {
    const permission: Route = [
      /^GET \/collaborators\/(.+)\/permission$/,
      (_, name) =>
        name.endsWith("[bot]") ? NOT_FOUND : [200, { permission: this.permissions[name] ?? "read" }],
    ];
    for (const [pattern, handle] of [permission, ...this.issues.routes, ...this.pulls.routes]) {
      const found = pattern.exec(line);
      if (found === null) continue;
      const query = Object.fromEntries(url.searchParams);
      const answer = handle({ query, body }, ...found.slice(1).map(decodeURIComponent));
      return line.startsWith("GET") && answer[0] === 200 ? this.#page(answer, url) : answer;
    }
    return NOT_FOUND;
  }

  #page([status, document]: Answer, url: URL): Answer {
    const key = ["check_runs", "statuses"].find((name) => Array.isArray(document[name]));
    const rows = key === undefined ? document : document[key];
    if (!Array.isArray(rows)) return [status, document];
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), this.pageSize);
    const page = Number(url.searchParams.get("page") ?? 1);
    const part = rows.slice((page - 1) * size, page * size);
    url.searchParams.set("page", String(page + 1));
    const headers = page * size < rows.length ? { link: `<${url}>; rel="next"` } : undefined;
    return [status, key === undefined ? part : { ...document, [key]: part }, headers];
  }
}
