import * as z from "zod";
import { isSecretName } from "../core/secrets.ts";
import { durationSchema } from "./duration-schema.ts";

const text = z.string().trim().min(1);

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

function resolveZone(timeZone: string | undefined): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

const common = {
  muted: z.boolean().optional(),
  dryRun: z.boolean().optional(),
  quietHours: quietHours.optional(),
  account: id.optional(),
  every: durationSchema.optional(),
  timeout: durationSchema.optional(),
};
const http = { ...common, url: urlSchema.optional(), tokenEnv: secretVariable.optional() };
const chat = { ...http, target: id.optional() };

export const sinkSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("command"), ...common, command: text, readCommand: text.optional() }),
  z
    .strictObject({ type: z.literal("webhook"), ...http, urlEnv: secretVariable.optional() })
    .refine(({ url, urlEnv }) => (url === undefined) !== (urlEnv === undefined), {
      message: "A webhook needs one address",
      params: { fix: "Set url or, if the address is itself a secret, urlEnv." },
    }),
  z.strictObject({ type: z.literal("slack"), ...chat }),
  z.strictObject({ type: z.literal("telegram"), ...chat }),
  z.strictObject({ type: z.literal("ntfy"), ...chat }),
]);

// No colon, which parts a sink from its target in `--notify`.
export const sinksSchema = z.record(z.string().regex(/^[\w.-]+$/), sinkSchema);

export type SinkConfig = z.output<typeof sinkSchema>;
export type SinkConfigOf<Type extends SinkConfig["type"]> = Extract<SinkConfig, { type: Type }>;
