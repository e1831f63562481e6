import * as z from "zod";
import type { SinkConfigOf } from "../../config/sink-schema.ts";
import { SECOND } from "../../core/duration.ts";
import type { Environment } from "../../core/secrets.ts";
import type { NoticeKind } from "../notice.ts";
import type { SendResult, Sink } from "../sink.ts";
import { fitText } from "./chat-text.ts";
import { failureOf, isSuccess, joinUrl, postJson, type Reply } from "./http.ts";
import { readNtfy } from "./read-ntfy.ts";
import { findBadVariable, NO_TARGET, withTarget } from "./requirements.ts";

// At 4,096 bytes ntfy makes an attachment of a message.
const LONGEST_TEXT = 4000;
const TOPIC = /^[-\w]{1,64}$/;
const PRIORITIES: Record<NoticeKind, number> = {
  progress: 2,
  status: 3,
  ending: 3,
  failure: 4,
  gate: 4,
  reminder: 4,
};

const answer = z.object({ id: z.string().optional(), error: z.string().optional() });

export function createNtfySink(config: SinkConfigOf<"ntfy">, environment: Environment): Sink {
  const { url = "https://ntfy.sh", tokenEnv } = config;
  return {
    findObstacle({ target = config.target }) {
      if (target === undefined) return NO_TARGET;
      return TOPIC.test(target)
        ? findBadVariable(environment, tokenEnv)
        : `"${target}" is not a topic's name`;
    },
    // The limit is on the sender, whatever the topic.
    paceOf: () => ({ key: "", everyMs: 5 * SECOND, burst: 60 }),
    readBack: (message, signal) =>
      readNtfy({ url, token: tokenEnv && environment[tokenEnv] }, withTarget(message, config), signal),
    send(message, signal) {
      // As JSON, so that nobody's text is ever in a header, where ntfy reads actions and addresses.
      const body = {
        topic: message.to.target ?? config.target,
        title: "Pawl",
        // Measured as escaped, since the server limits the request as well as the message.
        message: fitText(message, LONGEST_TEXT, (text) => Buffer.byteLength(JSON.stringify(text)) - 2),
        priority: PRIORITIES[message.kind],
        tags: [message.kind],
      };
      return postJson(
        { url: joinUrl(url, ""), token: tokenEnv && environment[tokenEnv], body },
        signal,
        interpret,
      );
    },
  };
}

function interpret(reply: Reply): SendResult {
  const { id, error } = answer.safeParse(reply.body).data ?? {};
  if (isSuccess(reply) && id !== undefined) return { is: "sent", receipt: id };
  return failureOf(reply, error ?? "the answer is not ntfy's");
}
