import { Argument, type Command } from "commander";
import { printResult } from "../output.ts";
import { example } from "./shared-flags.ts";

const SHELLS = ["bash", "zsh", "fish"] as const;

/** Must be added last, as it describes the commands before it. */
export function addCompletionCommands(program: Command): void {
  const completion = program
    .command("completion")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .description("print a script that completes commands and flags in your shell");
  example(completion, 'eval "$(pawl completion bash)"').action(async (shell: (typeof SHELLS)[number]) => {
    const { SCRIPTS } = await import("../completion-scripts.ts");
    const script = SCRIPTS[shell](program);
    printResult(program.opts().json ? JSON.stringify({ script }) : script);
  });
}
