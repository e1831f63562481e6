import type { GitHubConfig } from "../../config/github-schema.ts";
import { CONFIG_FILE } from "../../config/places.ts";
import type { Environment } from "../../core/secrets.ts";
import { Git } from "../../git/git.ts";
import { findBadVariable } from "../../outbox/sinks/requirements.ts";
import { TrackerUnreadable } from "../tracker.ts";
import { listTokenVariables, OWN_TOKEN } from "./token.ts";

export interface GitHubAddress {
  api: string;
  /** `OWNER/NAME`. */
  repository: string;
  token: string;
  /** The variable that holds the token. */
  tokenEnv: string;
}

const PUBLIC_API = "https://api.github.com";
const REMOTE_URL = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|[:/])([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/;

export function remoteOf({ remote = "origin" }: GitHubConfig = {}): string {
  return remote;
}

export async function locateGitHub(
  config: GitHubConfig,
  root: string,
  environment: Environment,
): Promise<GitHubAddress> {
  const repository = config.repository ?? (await readRemote(config, root));
  const tokenEnv =
    listTokenVariables(config, environment).find((name) => environment[name]) ?? config.tokenEnv ?? OWN_TOKEN;
  const flaw = findBadVariable(environment, tokenEnv);
  if (flaw !== undefined) {
    throw new TrackerUnreadable({
      fault: "credentials",
      message: `Pawl has no token for GitHub: ${flaw}.`,
      fix: `Set ${tokenEnv} to a token that may write to ${repository}.`,
    });
  }
  const api = (config.url ?? PUBLIC_API).replace(/\/+$/, "");
  return { api, repository, tokenEnv, token: environment[tokenEnv] ?? "" };
}

/** The API's address is never taken from the remote, which would send the token to whatever host that names. */
async function readRemote(config: GitHubConfig, root: string): Promise<string> {
  const remote = remoteOf(config);
  const { stdout } = await new Git(root).attempt(["remote", "get-url", remote]);
  const [, host = "", repository] = REMOTE_URL.exec(stdout.trim()) ?? [];
  const isOnGitHub = config.url !== undefined || /^(ssh\.|www\.)?github\.com$/i.test(host);
  if (repository !== undefined && isOnGitHub) return repository;
  throw new TrackerUnreadable({
    fault: "access",
    message: `The remote ${remote} names no repository on GitHub.`,
    fix: `Set github.repository in ${CONFIG_FILE}, and github.url for GitHub Enterprise.`,
  });
}
