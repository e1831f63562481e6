import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { collect, example, withAgentFlags, withCheckFlags, withNotifyFlags } from "./shared-flags.ts";

type Rendering = typeof import("../render/render-liveness.ts");

async function loadAdmission(): Promise<typeof import("../../operations/windows/admission.ts") & Rendering> {
  return {
    ...(await import("../../operations/windows/admission.ts")),
    ...(await import("../render/render-liveness.ts")),
  };
}

async function loadPreparation(): Promise<
  typeof import("../../operations/windows/preparation.ts") & Rendering
> {
  return {
    ...(await import("../../operations/windows/preparation.ts")),
    ...(await import("../render/render-liveness.ts")),
  };
}

/** These belong to the charter's package, so each command must be given the same ones. */
function addCharterCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(`${name} <charter>`)
    .description(description)
    .option("--plan <file>", "the plan that the window runs")
    .option("--tenets <file>", "tenets besides those that the charter names; repeatable", collect);
}

export function addAdmissionCommands(windows: Command): void {
  const admission = windows
    .command("admission")
    .description("make and check the records that admit a charter");

  const check = addCharterCommand(
    admission,
    "check",
    "list what the gate still wants; it changes nothing",
  ).option("--records <id>", "judge only this record; repeatable", collect);
  example(check, "pawl window admission check charter.md").action(async (charter: string) => {
    const { admissionCheck, renderAdmission } = await loadAdmission();
    await execute(check, {
      operation: admissionCheck,
      input: { charter },
      render: renderAdmission,
      exitCode: ({ admitted }) => exitCodeOf(admitted),
    });
  });

  const approve = addCharterCommand(
    admission,
    "approve",
    "approve exactly this content, with the commands in it",
  ).option("--digest <sha256>", "refuse unless this is its digest");
  example(approve, "pawl window admission approve charter.md").action(async (charter: string) => {
    const { admissionApprove, renderRecord } = await loadAdmission();
    await execute(approve, { operation: admissionApprove, input: { charter }, render: renderRecord });
  });

  const reaffirm = addCharterCommand(
    admission,
    "reaffirm",
    "record a recital of the tenets or, with none, of the charter",
  )
    .requiredOption("--phase <phase>", "start, middle or end")
    .requiredOption("--recital <text>", "the whole text")
    .option("--by <name>", "who recites (default: operator)");
  example(
    reaffirm,
    'pawl window admission reaffirm charter.md --phase start --recital="$(cat recital.txt)"',
  ).action(async (charter: string) => {
    const { admissionReaffirm, renderRecord } = await loadAdmission();
    await execute(reaffirm, { operation: admissionReaffirm, input: { charter }, render: renderRecord });
  });

  const read = addCharterCommand(admission, "history-read", "record that an observer has read the history")
    .requiredOption("--observer <name>", "who read it")
    .requiredOption("--assessment <text>", "what they make of it")
    .option("--quotes <text>", "a part of an entry, word for word; repeatable", collect)
    .option("--history <file>", "a text file with one entry a line (default: the journal)")
    .option("--claimed-count <n>", "how many entries they counted")
    .option("--disclosure <text>", "why that is not how many there are");
  const readExample =
    'charter.md --observer night --history chat.txt --quotes "the deploy failed" --assessment "Deploy last."';
  example(read, `pawl window admission history-read ${readExample}`).action(async (charter: string) => {
    const { admissionHistoryRead, renderRecord } = await loadAdmission();
    await execute(read, { operation: admissionHistoryRead, input: { charter }, render: renderRecord });
  });

  const native = admission
    .command("native [window]")
    .description("run the gate for a window, and store its input and output");
  example(native, "pawl window admission native").action(async (window?: string) => {
    const { admissionNative, renderAdmission } = await loadAdmission();
    await execute(native, {
      operation: admissionNative,
      input: { window },
      render: ({ output }) => renderAdmission(output),
      exitCode: ({ output }) => exitCodeOf(output.admitted),
    });
  });
}

export function addPreparationCommands(windows: Command): void {
  const preparation = windows
    .command("preparation")
    .description("have agents prepare a window, while its run stays inactive");

  const start = addCharterCommand(
    preparation,
    "start",
    "work off the admission checklist, then open the window",
  )
    .option("--topic <name>", "names the preparation (default: the charter's file name)")
    .option("--history <file>", "what observers read, one entry a line (default: the journal)");
  withNotifyFlags(withCheckFlags(withAgentFlags(start)));
  example(start, "pawl window preparation start charter.md").action(async (charter: string) => {
    const { preparationStart, renderCarrier } = await loadPreparation();
    await execute(start, { operation: preparationStart, input: { charter }, render: renderCarrier });
  });

  const steps = [
    ["status", "preparationStatus", "show its checklist and its bounds"],
    ["recover", "preparationRecover", "start an interrupted carrier again"],
    ["promote", "preparationPromote", "retire a carrier whose run is active"],
    ["terminalize", "preparationTerminalize", "stop a carrier whose run is not active"],
  ] as const;
  for (const [name, operation, description] of steps) {
    const command = preparation.command(`${name} <topic>`).description(description);
    example(command, `pawl window preparation ${name} charter`).action(async (topic: string) => {
      const parts = await loadPreparation();
      await execute(command, { operation: parts[operation], input: { topic }, render: parts.renderCarrier });
    });
  }
}
