import * as z from "zod";
import { isSecretName } from "../core/secrets.ts";
import { resolveZone } from "../core/time.ts";
import { durationSchema } from "./duration-schema.ts";
import { setting } from "./setting.ts";
import { text } from "./text-schema.ts";

// YAML reads a Telegram chat's id as a number.
const id = z.union([text, z.int().transform(String)]);

/** A variable with such a name is masked in the journal, in transcripts and in notices. */
export const secretVariable = z.string().refine((name) => /^[A-Za-z_]\w*$/.test(name) && isSecretName(name), {
  message: "It must be the name of an environment variable that Pawl masks",
  params: {
    fix: "Put the secret in a variable whose name ends in _TOKEN or _SECRET, and write that name here.",
  },
});

export const urlSchema = z
  .string()
  .refine((url) => /^https?:\/\/[^@/]+(\/|$)/.test(url) && URL.canParse(url), {
    message: "It must be an http or https URL with no user or password",
    params: { fix: "Write it in full, such as https://example.com/hook, and use tokenEnv for a token." },
  });

const CLOCK = "([01]?\\d|2[0-3]):([0-5]\\d)";
const QUIET_HOURS = new RegExp(`^${CLOCK}\\s*[-–]\\s*${CLOCK}(?:\\s+(\\S+))?$`);

/** Reads `22:00-07:00 Europe/Berlin` as two cron patterns. With no zone, the machine's own applies. */
const quietHours = text.transform((value, context) => {
  const [, hour, minute, endHour, endMinute, named] = QUIET_HOURS.exec(value.normalize("NFKC")) ?? [];
  const starts = `${Number(minute)} ${Number(hour)} * * *`;
  const ends = `${Number(endMinute)} ${Number(endHour)} * * *`;
  const zone = resolveZone(named);
  if (starts !== ends && zone !== undefined) return { starts, ends, zone };
  const fix = 'Write two different times and, if you like, a zone, such as "22:00-07:00 Europe/Berlin".';
  context.addIssue({ code: "custom", message: `"${value}" is not a span of hours`, params: { fix } });
  return z.NEVER;
});

const common = {
  muted: setting(z.boolean(), "Drops its notices.", { default: false }),
  dryRun: setting(z.boolean(), "Drops its notices, as a rehearsal.", { default: false }),
  quietHours: setting(quietHours, "Notices wait out these hours, such as `22:00-07:00 Europe/Berlin`."),
  account: setting(id, "The `--source-account` that it answers for. By default, any."),
  every: setting(durationSchema, "The time between messages. By default, the service's own pace."),
  timeout: setting(durationSchema, "Stops one try.", { default: "15s" }),
};
const http = {
  ...common,
  url: setting(urlSchema, "A webhook's address, or an API in place of the service's own."),
  tokenEnv: setting(
    secretVariable,
    "The token's variable. For Slack and Telegram, `SLACK_BOT_TOKEN` and `TELEGRAM_BOT_TOKEN` by default.",
  ),
};
const chat = { ...http, target: setting(id, "The channel, chat or topic for notices that name none.") };

function typeNamed<const Type extends string>(type: Type): z.ZodLiteral<Type> {
  return z.literal(type).describe("The kind of sink.");
}

export const sinkSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: typeNamed("command"),
    ...common,
    command: text.describe("Runs under `sh -c` for each notice, with its JSON on stdin."),
    readCommand: setting(text, "Finds a message again, when a window asks for it."),
  }),
  z
    .strictObject({
      type: typeNamed("webhook"),
      ...http,
      urlEnv: setting(secretVariable, "In place of `url`, the variable that holds a secret address."),
    })
    .refine(({ url, urlEnv }) => (url === undefined) !== (urlEnv === undefined), {
      message: "A webhook needs one address",
      params: { fix: "Set url or, if the address is itself a secret, urlEnv." },
    }),
  z.strictObject({ type: typeNamed("slack"), ...chat }),
  z.strictObject({ type: typeNamed("telegram"), ...chat }),
  z.strictObject({ type: typeNamed("ntfy"), ...chat }),
]);

// No colon, which parts a sink from its target in `--notify`.
export const sinksSchema = z.record(z.string().regex(/^[\w.-]+$/), sinkSchema);

export type SinkConfig = z.output<typeof sinkSchema>;
export type SinkConfigOf<Type extends SinkConfig["type"]> = Extract<SinkConfig, { type: Type }>;
