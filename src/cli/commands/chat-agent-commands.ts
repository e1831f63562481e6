import type { Command } from "commander";
import { execute, folderOf } from "../execute.ts";
import { printProgress } from "../output.ts";
import { collect, example, withAgentFlags } from "./shared-flags.ts";

/** The commands by which an agent works with Pawl. */
export function addChatAgentCommands(program: Command): void {
  const mcp = program.command("mcp").description("serve Pawl's tools to a chat agent, over stdio");
  example(withAgentFlags(mcp), "claude mcp add pawl -- pawl mcp").action(async () => {
    const { serveMcp } = await import("../../mcp/serve-mcp.ts");
    await serveMcp({ folder: folderOf(mcp), flags: mcp.opts() }, printProgress);
  });

  const install = program
    .command("skill")
    .description("teach a chat agent to work with Pawl")
    .command("install")
    .description("write SKILL.md where Claude Code, Codex and Cursor find it")
    .option("--agent <name>", "only for claude, codex or cursor; repeatable", collect)
    .option("--user", "in your home folder, for every repository")
    .option("--force", "replace a SKILL.md that differs");
  example(install, "pawl skill install --agent claude").action(async () => {
    await execute(install, {
      operation: (await import("../../operations/upkeep/install-skill.ts")).installSkill,
      render: ({ files }) => files.map((file) => `Wrote ${file}.`).join("\n"),
    });
  });

  const checkpoint = program
    .command("checkpoint <note>")
    .description("note where an attempt stands, from inside it")
    .option("--question <text>", "ask the operator; a gate opens once the agent has stopped");
  example(checkpoint, 'pawl checkpoint "The parser is done; tests are next"').action(async (note: string) => {
    await execute(checkpoint, {
      operation: (await import("../../operations/runs/report-checkpoint.ts")).reportCheckpoint,
      input: { checkpoint: note },
      render: () => "Noted.",
    });
  });
}
