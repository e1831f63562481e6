import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "./config-schema.ts";
import { CONFIG_FILE } from "./places.ts";

export async function loadConfig(root: string): Promise<Config> {
  const file = join(root, CONFIG_FILE);
  if (!existsSync(file)) return {};
  // Loaded only here, as most repositories have no config and the YAML parser is large.
  const { parseConfig } = await import("./parse-config.ts");
  return parseConfig(new TextDecoder().decode(readFileSync(file)), CONFIG_FILE);
}
