import { type SinkConfigOf, urlSchema } from "../../config/sink-schema.ts";
import type { Environment } from "../../core/secrets.ts";
import type { Sink } from "../sink.ts";
import { failureOf, isSuccess, postJson } from "./http.ts";
import { findBadVariable } from "./requirements.ts";

export function createWebhookSink(config: SinkConfigOf<"webhook">, environment: Environment): Sink {
  const { urlEnv, tokenEnv } = config;
  const url = (urlEnv === undefined ? config.url : environment[urlEnv]) ?? "";
  return {
    findObstacle() {
      const unset = findBadVariable(environment, urlEnv) ?? findBadVariable(environment, tokenEnv);
      return unset ?? (urlSchema.safeParse(url).success ? undefined : `${urlEnv} holds no http or https URL`);
    },
    paceOf: () => undefined,
    readBack: async () => ({ is: "unsupported", reason: "A webhook cannot be read" }),
    send(message, signal) {
      const token = tokenEnv && environment[tokenEnv];
      const request = { url, token, headers: { "idempotency-key": message.id }, body: message };
      return postJson(request, signal, (reply) => (isSuccess(reply) ? { is: "sent" } : failureOf(reply)));
    },
  };
}
