import { passes } from "../world/checks.ts";

export function ownChecks(state, ids: string[]): string[] {
  return ids.flatMap((id) => state.findSpec(id)?.contract.checks ?? []).map(({ command }) => command);
}

/** Returns the checks that fail on the commit. Like the real ones, they end without a result when aborted. */
export function* runChecks({ world, note }, commit: string, checks: string[], signal) {
  yield "while checks run";
  signal.throwIfAborted();
  const { tree } = world.git.read(commit);
  const files = world.git.files(commit);
  const red = [...new Set(checks)].filter((check) => !passes(check, files));
  for (const command of new Set(checks)) {
    const verdict = red.includes(command) ? "failed" : "passed";
    const evidence = { check: { command }, tree, verdict, durationMs: 1 };
    note({ type: "check.ran", purpose: "simulation", reuseKey: `${command} ${tree}`, evidence });
  }
  return red;
}

export const SETUP_FAILURE = { kind: "setup-failed", message: "Setup failed.", rejudge: true };
