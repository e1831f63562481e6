import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapeRegExp } from "../../core/text.ts";
import { userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option, repeated } from "../adapter.ts";
import { geminiFormat } from "../formats/gemini.ts";
import { type AllowedCommands, allowedCommands, deniedCommands, extraFolders } from "../permissions.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

export const gemini: Adapter = {
  program: { name: "gemini", install: "npm install -g @google/gemini-cli" },
  traits: {
    resumesInOtherFolder: false,
    reportsCost: false,
    reportsTokens: true,
    authFix: "Run `gemini` and log in, or set GEMINI_API_KEY.",
  },
  format: geminiFormat,
  restrictable: true,
  state,
  // It echoes the prompt, and exits without flushing: after a long echo, its last records are lost.
  promptLimitBytes: 48 * 1024,
  launch,
};

function state(): AgentState {
  const folder = join(userFolder("GEMINI_CLI_HOME", ""), ".gemini");
  return {
    folders: [folder],
    settings: ["settings.json", "GEMINI.md", "extensions", "policies"].map((name) => join(folder, name)),
  };
}

function launch(request: AgentRequest): AgentLaunch {
  const { agent, places, readOnly, resume } = request;
  const policy = join(places.scratch, "gemini-policy.toml");
  const denials = deniedCommands(request).map((pattern) => rule("deny", matching(pattern)));
  writeFileSync(policy, [shellPolicy(allowedCommands(request)), ...denials].join("\n"));
  return {
    argv: [
      ...["gemini", "--output-format", "stream-json", "--skip-trust"],
      ...["--approval-mode", readOnly ? "default" : "auto_edit", "--policy", policy],
      ...repeated("--include-directories", extraFolders(places)),
      ...option("--model", agent.model),
      ...option("--resume", resume?.id),
      ...(agent.args ?? []),
    ],
    env: {},
  };
}

/** With nobody to ask, Gemini refuses every command that no rule allows. */
function shellPolicy(allowed: AllowedCommands | undefined): string {
  if (allowed === undefined) return rule("allow", "allowRedirection = true");
  // The pattern is matched against the command as it is written in JSON, up to its closing quote.
  const exact = allowed.exact.map((command) => escapeRegExp(JSON.stringify(command).slice(1)));
  return [
    rule("allow", `commandPrefix = ${JSON.stringify(allowed.prefixes)}`),
    ...exact.map((pattern) =>
      rule("allow", `commandRegex = ${JSON.stringify(pattern)}\nallowRedirection = true`),
    ),
    ...allowed.patterns.map((pattern) => rule("allow", matching(pattern))),
  ].join("\n");
}

function rule(decision: "allow" | "deny", condition: string): string {
  const priority = decision === "deny" ? 200 : 100;
  return `[[rule]]\ntoolName = "run_shell_command"\ndecision = "${decision}"\npriority = ${priority}\n${condition}\n`;
}

/** A last ` *` also matches no argument at all, where the command's closing quote comes next. */
function matching(pattern: string): string {
  const stem = JSON.stringify(pattern.replace(/ \*$/, "")).slice(1, -1);
  const end = pattern.endsWith(" *") ? '[ "]' : '"';
  return `commandRegex = ${JSON.stringify(stem.split("*").map(escapeRegExp).join(".*") + end)}`;
}
