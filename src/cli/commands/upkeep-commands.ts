import type { Command } from "commander";
import { count } from "../../core/text.ts";
import type { JournalVerdict } from "../../journal/verify-journal.ts";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { renderFindings } from "../render/render-findings.ts";
import { example } from "./shared-flags.ts";

export function addUpkeepCommands(program: Command): void {
  const init = program.command("init").description("write a commented .pawl/config.yaml");
  example(init, "pawl init").action(async () => {
    const operation = (await import("../../operations/upkeep/init.ts")).init;
    await execute(init, { operation, render: ({ file }) => `Wrote ${file}.` });
  });

  const doctor = program
    .command("doctor")
    .description("check git, agents, config, disk, locks and the journal, and name each fix");
  example(doctor, "pawl doctor").action(async () => {
    await execute(doctor, {
      operation: (await import("../../operations/upkeep/doctor.ts")).doctor,
      render: renderFindings,
      exitCode: ({ ok }) => exitCodeOf(ok),
    });
  });

  const gc = program
    .command("gc")
    .description("free idle workspaces, and the snapshots and transcripts of landed tasks")
    .option("--older-than <duration>", "keep those of runs that ended more recently (default: 7d)")
    .option("--all", "whenever their run ended");
  example(gc, "pawl gc --older-than 2d").action(async () => {
    await execute(gc, {
      operation: (await import("../../operations/upkeep/gc.ts")).gc,
      render: ({ workspaces, refs, transcripts, kept }) => {
        const removed = `Removed ${count(workspaces, "workspace")}, ${count(refs, "snapshot")} and ${count(transcripts, "transcript")}.`;
        return [removed, ...kept.map((line) => `Kept ${line}`)].join("\n");
      },
    });
  });

  addJournalCommands(program.command("journal").description("look after the journal"));
}

function addJournalCommands(journal: Command): void {
  const commands = [
    ["verify", "journalVerify", "check the hash chain, and that every table agrees with the events"],
    ["rebuild", "journalRebuild", "rebuild the tables from the events"],
  ] as const;
  for (const [name, operationName, description] of commands) {
    const command = journal.command(name).description(description);
    example(command, `pawl journal ${name}`).action(async () => {
      const operation = (await import("../../operations/upkeep/journal.ts"))[operationName];
      await execute(command, { operation, render: renderVerdict, exitCode: ({ ok }) => exitCodeOf(ok) });
    });
  }
}

function renderVerdict({ ok, events, head, problems }: JournalVerdict): string {
  return ok
    ? `The journal is intact: ${count(events, "event")}${head && `, last hash ${head}`}.`
    : problems.join("\n");
}
