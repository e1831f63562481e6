import type { Command } from "commander";
import { execute } from "../execute.ts";
import { exitCodeOf } from "../exit-codes.ts";
import { addAdmissionCommands, addPreparationCommands } from "./admission-commands.ts";
import { example } from "./shared-flags.ts";

type Parts = typeof import("../../operations/windows/liveness.ts") &
  typeof import("../render/render-liveness.ts");

async function load(): Promise<Parts> {
  return {
    ...(await import("../../operations/windows/liveness.ts")),
    ...(await import("../render/render-liveness.ts")),
  };
}

function exitCode({ state }: { state: string }): number {
  return exitCodeOf(!["at-risk", "stalled", "failed", "unknown"].includes(state));
}

export function addAuthorityCommands(windows: Command): void {
  addAdmissionCommands(windows);
  addPreparationCommands(windows);
  addLivenessCommands(windows);
  addCadenceCommands(windows);
  addRemediationCommands(windows);
}

function addLivenessCommands(windows: Command): void {
  const liveness = windows.command("liveness").description("see whether a window's run is really alive");
  const views = [
    ["status", "livenessStatus", "show the latest sample, and the final snapshot if there is one"],
    ["tick", "livenessTick", "read the five predicates now, and restart a dead runner"],
    ["register", "livenessRegister", "bind a window to its run, as its first tick does by itself"],
  ] as const;
  for (const [name, operation, description] of views) {
    const command = liveness.command(`${name} [window]`).description(description);
    if (name === "register")
      command.option("--topic <name>", "its topic (default: its carrier's, else the window's id)");
    example(command, `pawl window liveness ${name}`).action(async (window?: string) => {
      const parts = await load();
      await execute(command, {
        operation: parts[operation],
        input: { window },
        render: parts.renderLiveness,
        exitCode,
      });
    });
  }

  const advance = liveness
    .command("advance [window]")
    .description("have a receipt minted for new work")
    .requiredOption("--artifact <reference>", "a commit of the run's, or a file that a running task names");
  example(advance, "pawl window liveness advance --artifact src/parser.ts").action(
    async (window?: string) => {
      const { livenessAdvance } = await load();
      await execute(advance, {
        operation: livenessAdvance,
        input: { window },
        render: ({ sequence, task, digest }) => `Receipt ${sequence}, for task ${task}: ${digest}`,
      });
    },
  );

  const audit = liveness
    .command("audit [window]")
    .description("check the chain of samples and the snapshot's signature");
  example(audit, "pawl window liveness audit").action(async (window?: string) => {
    const { livenessAudit } = await load();
    await execute(audit, {
      operation: livenessAudit,
      input: { window },
      render: ({ samples, faults }) => faults.join("\n") || `The chain of ${samples} samples is whole.`,
      exitCode: ({ faults }) => exitCodeOf(faults.length === 0),
    });
  });
}

function addCadenceCommands(windows: Command): void {
  const cadence = windows.command("cadence").description("see a run's checkpoints and reports");
  const views = [
    ["status", "cadenceStatus", "show its intervals, its reports and what is due next"],
    ["tick", "cadenceTick", "sample the run, then settle, prompt and report what is due"],
  ] as const;
  for (const [name, operation, description] of views) {
    const command = cadence.command(`${name} [window]`).description(description);
    example(command, `pawl window cadence ${name}`).action(async (window?: string) => {
      const parts = await load();
      await execute(command, {
        operation: parts[operation],
        input: { window },
        render: parts.renderCadence,
        exitCode,
      });
    });
  }
}

function addRemediationCommands(windows: Command): void {
  const remediation = windows.command("remediation").description("make good a duty that was missed");
  const loadOperations = (): Promise<typeof import("../../operations/windows/remediation.ts")> =>
    import("../../operations/windows/remediation.ts");

  const list = remediation.command("list [window]").description("list a window's episodes");
  example(list, "pawl window remediation list").action(async (window?: string) => {
    const { renderEpisodes } = await import("../render/render-liveness.ts");
    const { remediationList } = await loadOperations();
    await execute(list, {
      operation: remediationList,
      input: { window },
      render: ({ episodes }) => renderEpisodes(episodes),
    });
  });

  const resolve = remediation
    .command("resolve <duty>")
    .description("resolve an episode on a message that its channel confirms")
    .option("--window <id>", "the window (default: the newest)")
    .option("--text <words>", "the remedy, for Pawl to post")
    .option("--message-id <id>", "a remedy that is in the channel already")
    .option("--channel <sink>", "which of the duty's channels (default: its first)");
  example(resolve, 'pawl window remediation resolve report --text "Two of three tasks have landed."').action(
    async (obligationId: string) => {
      const { renderEpisodes } = await import("../render/render-liveness.ts");
      const { remediationResolve } = await loadOperations();
      await execute(resolve, {
        operation: remediationResolve,
        input: { obligationId },
        render: (episode) => renderEpisodes([episode]),
      });
    },
  );
}
