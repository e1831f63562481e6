import { fileURLToPath } from "node:url";
import { shellQuote } from "../core/shell.ts";

/** The start of the command that runs a library user's agent module. The build puts every program in one folder. */
export function moduleLoaderCommand(): string {
  const loader = fileURLToPath(new URL("./agent-module.js", import.meta.url));
  return [process.execPath, loader].map(shellQuote).join(" ");
}
