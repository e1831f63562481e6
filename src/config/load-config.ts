import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Config } from "./config-schema.ts";
import { CONFIG_FILE } from "./places.ts";

export async function loadConfig(root: string): Promise<Config> {
  const file = join(root, CONFIG_FILE);
  if (!existsSync(file)) {
    refuseMisnamed(root);
    return {};
  }
  // Loaded only here, as most repositories have no config and the YAML parser is large.
  const { parseConfig } = await import("./parse-config.ts");
  return parseConfig(new TextDecoder().decode(readFileSync(file)), CONFIG_FILE);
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
