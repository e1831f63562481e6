import type { Command } from "commander";
import { execute } from "../execute.ts";
import { example } from "./shared-flags.ts";

type Parts = typeof import("../../operations/gates.ts") & typeof import("../render/render-gate.ts");

async function load(): Promise<Parts> {
  return { ...(await import("../../operations/gates.ts")), ...(await import("../render/render-gate.ts")) };
}

export function addGateCommands(program: Command): void {
  const gates = program.command("gate").description("see and answer the questions that wait for you");

  const list = gates
    .command("list")
    .description("list the open gates")
    .option("--all", "answered and withdrawn ones too");
  example(list, "pawl gate list").action(async () => {
    const { gateList, renderGates } = await load();
    await execute(list, { operation: gateList, render: (output) => renderGates(output.gates) });
  });

  const show = gates.command("show <id>").description("show a gate's question, its evidence and its options");
  example(show, "pawl gate show g1a2b3c4").action(async (id: string) => {
    const { gateShow, renderGate } = await load();
    await execute(show, { operation: gateShow, input: { id }, render: renderGate });
  });

  const answer = gates
    .command("answer <id> [answer...]")
    .description("answer with one of its options or, where it takes them, your own words")
    .option("--secret", "read the answer from stdin, and keep it out of the journal and the transcripts");
  example(answer, 'pawl gate answer g1a2b3c4 "Use the existing users table."').action(
    async (id: string, words: string[], { secret }: { secret?: boolean }) => {
      const { gateAnswer } = await load();
      const text = secret ? await (await import("../read-secret.ts")).readSecret(words) : words.join(" ");
      await execute(answer, {
        operation: gateAnswer,
        input: { id, answer: text },
        render: ({ next }) => `Answered. ${next}`,
      });
    },
  );
}
