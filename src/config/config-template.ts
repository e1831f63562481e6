interface Findings {
  agent?: string;
  checks: string[];
  setup?: string;
  localFiles: string[];
}

/** A config that changes nothing until it is edited. What was detected serves as the examples. */
export function configTemplate({ agent = "claude", checks, setup = "npm ci", localFiles }: Findings): string {
  // JSON is valid YAML, and quotes whatever needs it.
  const list = (items: string[], example: string): string =>
    JSON.stringify(items.length > 0 ? items : [example]);
  return `# Pawl's settings for this repository. Every key is optional, and a flag overrides its key.
# Remove the "# " before a key to set it. The values are what Pawl detected here, or else examples.
# These are the keys that most runs need; docs/reference/config.md, in Pawl's package, has them all.

## Who works. By default, the first agent that is installed.
# agent: ${agent}
## Who takes over at a usage limit, and redoes a task that keeps failing its checks.
# fallback: [{ name: codex }]
## When a read-only agent reviews the work: auto, always or never.
# review: auto

## What must pass on every tree that lands. By default, the detected test command.
# checks: ${list(checks, "npm test")}
## What a fresh worktree needs first. By default, detected from the lockfiles.
# setup: ${JSON.stringify(setup)}
## Ignored files that workspaces get a copy of. They are never committed.
# copy: ${list(localFiles, ".env")}
## Paths that no task may change.
# protect: ["migrations/**"]

## How many agents work at once, and their limits.
# jobs: 4
# idleTimeout: 15m
# timeout: 60m
# grace: 30s
# checkTimeout: 20m

## In US dollars. When one is spent, no new attempt starts until you allow more.
# budget: { task: 5, run: 50, day: 100 }

## Whether pushing, deploying and the like wait for your confirmation.
# confirm: true

## Who is told of failures, gates and endings. Types: slack, telegram, ntfy, webhook, command.
# sinks: { team: { type: slack, target: C0123456789, tokenEnv: SLACK_BOT_TOKEN } }
# notify: [team]

## What runs in a sandbox: agents, all (setup, checks and agent commands too) or none.
# confine: agents
`;
}
