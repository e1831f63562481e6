import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";
import { foldWord } from "./fold-word.ts";
import { secretVariable, urlSchema } from "./sink-schema.ts";

const text = z.string().trim().min(1);

/** One of these words, in any letter case or width. */
function wordOf<const Words extends [string, ...string[]]>(...words: Words): z.ZodType<Words[number]> {
  return z.preprocess(foldWord, z.enum(words));
}

const isSafeForToken = (url: string): boolean =>
  url.startsWith("https:") || /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(\/|$)/.test(url);

const githubSchema = z
  .strictObject({
    repository: text.refine((name) => /^[\w-]+\/(?!\.+$)[\w.-]+$/.test(name), {
      message: "it is not a repository's name",
      params: { fix: "Write it as OWNER/NAME." },
    }),
    remote: text.refine((name) => /^\w[\w.-]*$/.test(name), {
      message: "it is not a remote's name",
      params: { fix: "Use a name that `git remote` lists." },
    }),
    url: urlSchema.refine(isSafeForToken, {
      message: "the token would cross the network unencrypted",
      params: { fix: "Use an https address." },
    }),
    tokenEnv: secretVariable,
    /** Accounts that count as those with write access do, such as the app that Pawl runs as. */
    trust: z.array(text).max(100),
    /** Whether to pause between writes and between retries, as github.com asks. */
    pace: z.boolean(),
  })
  .partial();

const pullRequestsSchema = z
  .strictObject({
    merge: wordOf("never", "merge", "squash", "rebase"),
    /** False for a repository with no CI. */
    ci: z.boolean(),
    requiredChecks: z.array(text).max(100),
    revisions: z.number().int().min(0).max(20),
    pollEvery: durationSchema,
    settle: durationSchema,
    ciTimeout: durationSchema,
  })
  .partial();

export const landFlagSchema = wordOf("pr", "local");
export const landKeySchema = z.union([z.boolean(), wordOf("pr")]);

export const githubKeys = {
  tracker: wordOf("built-in", "github").optional(),
  github: githubSchema.optional(),
  pullRequests: pullRequestsSchema.optional(),
  land: landKeySchema
    .refine((land): boolean => land === "pr", {
      message: "outside a queue it can only be pr",
      params: { fix: "Write `land: pr`, or remove it to land on your own branch." },
    })
    .optional(),
};

export type GitHubConfig = z.output<typeof githubSchema>;
export type PullRequestsConfig = z.output<typeof pullRequestsSchema>;
