import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Config } from "./config-schema.ts";
import { CONFIG_FILE } from "./places.ts";
import { CONFIG_INPUT, readInputFile } from "./read-input-file.ts";

export async function loadConfig(root: string): Promise<Config> {
  const text = readInputFile(join(root, CONFIG_FILE), CONFIG_FILE, CONFIG_INPUT);
  if (text === undefined) {
    refuseMisnamed(root);
    return {};
  }
  // Loaded only here, as most repositories have no config and the YAML parser is large.
  const { parseConfig } = await import("./parse-config.ts");
  return parseConfig(text, CONFIG_FILE);
}

/** Passing over it would silently drop the user's budgets and protected paths. */
function refuseMisnamed(root: string): void {
  const file = CONFIG_FILE.replace(/yaml$/, "yml");
  if (!existsSync(join(root, file))) return;
  throw new InputError({
    file,
    message: "Pawl does not read this file.",
    fix: `Rename it to ${CONFIG_FILE}.`,
  });
}
