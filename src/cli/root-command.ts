import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { exampleOf } from "./commands/shared-flags.ts";

/** `pawl` itself, with the global flags and no command yet. */
export function createRootCommand(): Command {
  return new Command("pawl")
    .description(manifest.description)
    .version(manifest.version)
    .option("--root <dir>", "work as if started in this folder")
    .option("--json", "print one JSON document on stdout")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText("afterAll", ({ command }) => showExample(command))
    .exitOverride();
}

function showExample(command: Command): string {
  const text = exampleOf(command);
  return text === undefined ? "" : `\nExample:\n  ${text}`;
}
