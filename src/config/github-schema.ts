import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";
import { foldWord } from "./fold-word.ts";
import { setting } from "./setting.ts";
import { secretVariable, urlSchema } from "./sink-schema.ts";
import { text } from "./text-schema.ts";

/** One of these words, in any letter case or width. */
function wordOf<const Words extends [string, ...string[]]>(...words: Words): z.ZodType<Words[number]> {
  return z.preprocess(foldWord, z.enum(words));
}

const isSafeForToken = (url: string): boolean =>
  url.startsWith("https:") || /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(\/|$)/.test(url);

const repository = text.refine((name) => /^[\w-]+\/(?!\.+$)[\w.-]+$/.test(name), {
  message: "it is not a repository's name",
  params: { fix: "Write it as OWNER/NAME." },
});

const remote = text.refine((name) => /^\w[\w.-]*$/.test(name), {
  message: "it is not a remote's name",
  params: { fix: "Use a name that `git remote` lists." },
});

const apiUrl = urlSchema.refine(isSafeForToken, {
  message: "the token would cross the network unencrypted",
  params: { fix: "Use an https address." },
});

const names = z.array(text).max(100);

const githubSchema = z.strictObject({
  repository: setting(repository, "`OWNER/NAME`. By default, read from the remote."),
  remote: setting(remote, "The git remote.", { default: "origin" }),
  url: setting(apiUrl, "The API, such as `https://HOST/api/v3`. `http` only on loopback.", {
    default: "https://api.github.com",
  }),
  tokenEnv: setting(
    secretVariable,
    "The token's variable. By default `PAWL_GITHUB_TOKEN`, else `GITHUB_TOKEN`, else `GH_TOKEN`.",
  ),
  trust: setting(names, "Accounts to trust beside those with write access, such as `my-app[bot]`."),
  pace: setting(z.boolean(), "Whether to pause between writes and retries, as github.com asks.", {
    default: true,
  }),
});

const pullRequestsSchema = z.strictObject({
  merge: setting(wordOf("never", "merge", "squash", "rebase"), "Whether Pawl may merge, and how.", {
    default: "never",
  }),
  ci: setting(z.boolean(), "`false` says that there is no CI, so Pawl's own checks are enough.", {
    default: true,
  }),
  requiredChecks: setting(names, "Names of CI checks that must appear and pass."),
  revisions: setting(z.number().int().min(0).max(20), "The most revisions for one start of the run.", {
    default: 3,
  }),
  pollEvery: setting(durationSchema, "Between polls; eight times as long while none waits for CI.", {
    default: "15s",
  }),
  settle: setting(
    durationSchema,
    "How long CI must stay green. CI that has not begun after four times this is absent.",
    { default: "30s" },
  ),
  ciTimeout: setting(durationSchema, "How long CI may take, from the push.", { default: "1h" }),
});

export const landKeySchema = z.union([z.boolean(), wordOf("pr")]);

const landOutsideQueues = landKeySchema.refine((land): boolean => land === "pr", {
  message: "outside a queue it can only be pr",
  params: { fix: "Write `land: pr`, or remove it to land on your own branch." },
});

export const githubKeys = {
  tracker: setting(wordOf("built-in", "github"), "Where work items live.", {
    default: "built-in",
    page: "trackers.md",
  }),
  github: setting(githubSchema, "The repository on GitHub, its token and whom to trust.", {
    page: "trackers.md#github-issues",
  }),
  pullRequests: setting(pullRequestsSchema, "Merging, CI and revisions of pull requests.", {
    page: "pull-requests.md",
  }),
  land: setting(landOutsideQueues, "Lands work as a pull request, and not on your own branch.", {
    anyOf: [{ const: "pr" }],
    flags: ["--land"],
    page: "pull-requests.md",
  }),
};

export type GitHubConfig = z.output<typeof githubSchema>;
export type PullRequestsConfig = z.output<typeof pullRequestsSchema>;
