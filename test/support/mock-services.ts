import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type ServiceType = "slack" | "telegram" | "ntfy" | "webhook";

/** A message that the service took, as its reader would see it. */
interface Received {
  target?: string;
  thread?: string;
  text: string;
  /** Whether the service would have made mentions, links or markup of the text. */
  isInterpreted: boolean;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** A test sets these to play what happens in the channel afterwards. */
  isDeleted?: boolean;
  editedTo?: string;
  author?: string;
  /** The service's name for it, and when it came. */
  receipt: string;
  at: number;
}

/**
 * `throttle` asks for a wait of seven seconds. `swallow` takes the message and never answers,
 * and `redirect` points at another path of the same mock.
 */
export type Mishap = "throttle" | "outage" | "refuse" | "swallow" | "redirect";

export const MOCK_TOKEN = "12345:mock-token-abcdef";

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

const bearerOf = (headers: IncomingHttpHeaders) => headers.authorization?.replace("Bearer ", "");

const telegramError = (code: number, description: string, parameters?: object): Answer => [
  code,
  { ok: false, error_code: code, description, parameters },
];

const DIALECTS = {
  slack: {
    isAuthorised: (path, headers) => path === "/chat.postMessage" && bearerOf(headers) === MOCK_TOKEN,
    fits: (body) => body.text.length <= 4000,
    read: (body) => ({
      target: body.channel,
      thread: body.thread_ts,
      text: body.text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
      isInterpreted:
        /[<>]/.test(body.text) || body.mrkdwn !== false || body.link_names || body.parse === "full",
    }),
    accept: (number): Answer => [200, { ok: true, ts: `1700000001.${number}` }],
    refuse: (): Answer => [200, { ok: false, error: "channel_not_found" }],
    throttle: (): Answer => [429, { ok: false, error: "ratelimited" }, { "retry-after": "7" }],
  },
  telegram: {
    isAuthorised: (path) => path === `/bot${MOCK_TOKEN}/sendMessage`,
    fits: (body) => body.text.length <= 4096,
    read: (body) => ({
      target: body.chat_id,
      thread: body.reply_parameters?.message_id.toString(),
      text: body.text,
      isInterpreted: "parse_mode" in body || body.entities?.[0].length !== body.text.length,
    }),
    accept: (number): Answer => [200, { ok: true, result: { message_id: number } }],
    refuse: () => telegramError(400, "Bad Request: chat not found"),
    throttle: () => telegramError(429, "Too Many Requests: retry after 7", { retry_after: 7 }),
  },
  ntfy: {
    isAuthorised: (path, headers) => path === "/" && bearerOf(headers) === MOCK_TOKEN,
    fits: (body) => Buffer.byteLength(body.message) < 4096,
    read: (body) => ({ target: body.topic, text: body.message, isInterpreted: body.markdown === true }),
    accept: (number): Answer => [200, { id: `m${number}`, event: "message" }],
    refuse: (): Answer => [403, { code: 40301, http: 403, error: "forbidden" }],
    throttle: (): Answer => [429, { code: 42901, http: 429, error: "limit reached" }, { "retry-after": "7" }],
  },
  webhook: {
    isAuthorised: (path, headers) => path === "/" && bearerOf(headers) === MOCK_TOKEN,
    fits: () => true,
    read: (body) => ({
      target: body.to.target,
      thread: body.to.replyTo,
      text: body.text,
      isInterpreted: false,
    }),
    accept: (): Answer => [204, undefined],
    refuse: (): Answer => [404, {}],
    throttle: (): Answer => [429, {}, { "retry-after": "7" }],
  },
};

const RECEIPTS = {
  slack: (number: number) => `1700000001.${number}`,
  telegram: String,
  ntfy: (number: number) => `m${number}`,
  webhook: String,
};

type Find = (target: unknown, receipt: unknown) => Received | undefined;

/** How each service answers for a message that is asked for again. Undefined: the request is not of that kind. */
const READERS: Record<ServiceType, (url: URL, body, find: Find) => Answer | undefined> = {
  slack({ pathname, searchParams: query }, _body, find) {
    if (!pathname.startsWith("/conversations.")) return undefined;
    const found =
      query.get("inclusive") === "true" ? find(query.get("channel"), query.get("oldest")) : undefined;
    const thread = pathname === "/conversations.replies" ? query.get("ts") : undefined;
    const messages = [found]
      .filter((each) => each !== undefined && each.thread === thread)
      .map((each) => ({
        ts: each?.receipt,
        user: each?.author ?? "UBOT",
        text: each?.editedTo ?? String(each?.body.text).replace(/https?:\/\/\S+/g, "<$&>"),
        edited: each?.editedTo && { ts: "1700000002.0" },
      }));
    return [200, { ok: true, messages }];
  },
  telegram({ pathname }, body, find) {
    if (pathname !== `/bot${MOCK_TOKEN}/editMessageReplyMarkup`) return undefined;
    const found = find(body.chat_id, String(body.message_id));
    const own = found?.author === undefined ? "message is not modified" : "message can't be edited";
    return telegramError(400, `Bad Request: ${found === undefined ? "message to edit not found" : own}`);
  },
  ntfy({ pathname, searchParams: query }, _body, find) {
    const [, topic] = /^\/(.+)\/json$/.exec(pathname) ?? [];
    if (topic === undefined || query.get("poll") !== "1") return undefined;
    const found = find(topic, query.get("id"));
    return [
      200,
      found && {
        id: found.receipt,
        time: Math.floor(found.at / 1000),
        message: found.editedTo ?? found.text,
      },
    ];
  },
  webhook: () => undefined,
};

/** A stand-in for one service, on loopback. */
export async function startService(type: ServiceType) {
  const dialect = DIALECTS[type];
  const received: Received[] = [];
  /** Each request meets the next of these, while there are any. */
  const mishaps: Mishap[] = [];
  const paths: string[] = [];

  const find: Find = (target, receipt) =>
    received.find((each) => each.target === target && each.receipt === receipt && !each.isDeleted);

  function answer(path: string, headers: IncomingHttpHeaders, body): Answer | undefined {
    paths.push(path);
    const mishap = mishaps.shift();
    if (mishap === "outage") return [503, undefined];
    if (mishap === "redirect") return [307, undefined, { location: "/elsewhere" }];
    if (mishap === "throttle") return dialect.throttle();
    const reading = mishap === "refuse" ? undefined : READERS[type](new URL(path, url), body, find);
    if (reading !== undefined) return reading;
    if (mishap === "refuse" || !dialect.isAuthorised(path, headers) || !dialect.fits(body))
      return dialect.refuse();
    received.push({
      ...dialect.read(body),
      headers,
      body,
      receipt: RECEIPTS[type](received.length + 1),
      at: Date.now(),
    });
    return mishap === "swallow" ? undefined : dialect.accept(received.length);
  }

  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    const reply =
      body === undefined ? undefined : answer(request.url ?? "", request.headers, JSON.parse(body || "{}"));
    if (reply !== undefined) response.writeHead(reply[0], reply[2]).end(JSON.stringify(reply[1]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    received,
    mishaps,
    paths,
    /** Its entry under `sinks`, with the service's rate limit lifted. It needs `env`. */
    sink: { type, url, tokenEnv: "MOCK_TOKEN", every: "1ms" },
    env: { MOCK_TOKEN },
    texts: () => received.map((each) => each.text),
    /** Somebody else writes in the channel. Returns the service's name for the message. */
    post(target: string, text: string, at = Date.now()) {
      const receipt = type === "slack" ? (at / 1000).toFixed(6) : RECEIPTS[type](received.length + 1);
      received.push({
        target,
        text,
        isInterpreted: false,
        headers: {},
        body: { text },
        author: "U1",
        receipt,
        at,
      });
      return receipt;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
