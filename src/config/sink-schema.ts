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

const common = {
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
