import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AWAIT, type Project } from "../../support/project.ts";

/** A config whose agent is this script. Each invocation is noted in `$OUT/calls`, and its prompt kept. */
export function configOf(script: string, settings = {}) {
  const prelude = `echo "$PAWL_TASK_ID $PAWL_ACTION" >> "$OUT/calls"; cat > "$OUT/prompt-$PAWL_TASK_ID"; ${AWAIT}`;
  const config = { agent: { command: `${prelude}\n${script}` }, checks: ["test ! -e broken"], ...settings };
  return { ".pawl/config.yaml": JSON.stringify(config) };
}

/** Runs `pawl queue ...`, and gives its JSON document with the exit code beside it. */
export async function queue(project: Project, ...args: string[]) {
  return documentOf(await project.pawl("queue", ...args, "--json"));
}

export function documentOf({ code, stdout, stderr }) {
  return { code, stderr, ...JSON.parse(stdout) };
}

export function sourceFlags(messageId: string, channel = "chat") {
  const source = { channel, target: "-100", account: "bot", "message-id": messageId };
  return Object.entries(source).map(([name, value]) => `--source-${name}=${value}`);
}

/** Starts routing a chat message. */
export function say(project: Project, messageId: string, message: string, ...flags: string[]) {
  const args = [
    "--message",
    message,
    "--route",
    "--confirm-execute",
    "--json",
    ...sourceFlags(messageId),
    ...flags,
  ];
  const started = project.start(["queue", "route", ...args]);
  return { ...started, result: () => started.ended.then(documentOf) };
}

export function readJson(folder: string, name: string) {
  return JSON.parse(readFileSync(join(folder, name), "utf8"));
}

export function promptOf(project: Project, id: string) {
  return project.lines(`prompt-${id}`).join("\n");
}

export function refusal(words: string) {
  return { code: 2, stderr: expect.stringContaining(words) };
}
