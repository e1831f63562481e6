import * as z from "zod";
import { MINUTE, SECOND } from "../../core/duration.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import { TrackerUnreadable } from "../tracker.ts";
import type { GitHubAddress } from "./locate-github.ts";

/** GitHub answered, and did not do what was asked. */
export class Refused extends TrackerUnreadable {
  readonly status: number;

  constructor(status: number, facts: ConstructorParameters<typeof TrackerUnreadable>[0]) {
    super(facts);
    this.status = status;
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refused {
  return error instanceof Refused && statuses.includes(error.status);
}

const answered = z.object({
  status: z.number(),
  response: z.object({ headers: z.record(z.string(), z.string()) }),
});

/** Turns what Octokit throws into a cause and a fix. */
export function explainFailure(error: unknown, address: GitHubAddress, now: number): TrackerUnreadable {
  const { api, repository, tokenEnv } = address;
  const said = oneLine(messageOf(error).replace(/ - https:\S+$/, ""), 300).replace(/\.$/, "");
  const { status = 500, response } = answered.safeParse(error).data ?? {};
  if (status >= 500) {
    const message = `GitHub cannot be reached at ${api}: ${said}.`;
    return new TrackerUnreadable({ fault: "unreachable", message, fix: "Check the network, and try again." });
  }
  const retryAt = findLimitEnd(status, said, response?.headers ?? {}, now);
  if (retryAt !== undefined) return rateLimited(retryAt);
  if (status === 401) {
    const fix = `Put a valid token in ${tokenEnv}.`;
    return new Refused(status, { fault: "credentials", message: "GitHub does not accept the token.", fix });
  }
  return new Refused(status, {
    fault: "access",
    message: `GitHub refused a request for ${repository} (${status}): ${said}.`,
    fix: `Check that ${repository} exists, and that the token in ${tokenEnv} may write to its issues and pull requests.`,
  });
}

export function rateLimited(retryAt: number): Refused {
  return new Refused(429, {
    fault: "rate-limit",
    message: `GitHub's rate limit holds until ${formatIso(retryAt)}.`,
    fix: "Wait until then, or have fewer programs use this token.",
    retryAt,
  });
}

/** In GitHub's own order: `retry-after`, then the primary limit's reset, then a minute. */
function findLimitEnd(
  status: number,
  message: string,
  headers: Record<string, string>,
  now: number,
): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const pause = Number(headers["retry-after"]);
  if (pause >= 0) return now + pause * SECOND;
  // Measured against the server's clock, as this machine's may be wrong.
  const untilReset = Number(headers["x-ratelimit-reset"]) * SECOND - (Date.parse(headers.date ?? "") || now);
  if (headers["x-ratelimit-remaining"] === "0" && untilReset >= 0) return now + untilReset + SECOND;
  return status === 429 || /rate limit/i.test(message) ? now + MINUTE : undefined;
}
