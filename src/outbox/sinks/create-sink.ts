import type { SinkConfig } from "../../config/sink-schema.ts";
import type { Environment } from "../../core/secrets.ts";
import type { Sink } from "../sink.ts";
import { createCommandSink } from "./command.ts";
import { createNtfySink } from "./ntfy.ts";
import { createSlackSink } from "./slack.ts";
import { createTelegramSink } from "./telegram.ts";
import { createWebhookSink } from "./webhook.ts";

/** `folder` is where a command runs. */
export function createSink(config: SinkConfig, environment: Environment, folder: string): Sink {
  switch (config.type) {
    case "command":
      return createCommandSink(config, environment, folder);
    case "webhook":
      return createWebhookSink(config, environment);
    case "slack":
      return createSlackSink(config, environment);
    case "telegram":
      return createTelegramSink(config, environment);
    case "ntfy":
      return createNtfySink(config, environment);
  }
}
