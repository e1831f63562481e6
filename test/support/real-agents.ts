import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findProgram } from "../../src/process/find-program.ts";

export type RealAgent = "claude" | "codex" | "gemini" | "opencode" | "copilot";

type Environment = Record<string, string>;

const PROGRAMS = fileURLToPath(new URL("../programs/node_modules/.pawl-bin", import.meta.url));

/** All that a test takes from the machine's PATH. An agent that is installed there is never found. */
const TOOLS = `
  sh bash env git npm npx bwrap socat sandbox-exec setsid ps pgrep which uname id getconf rg make tar gzip
  cat ls cp mv rm ln mkdir rmdir touch chmod mktemp dirname basename readlink realpath find xargs
  grep sed awk head tail sort uniq wc tr cut tee diff cmp date sleep printf echo test true false kill
`;

/** The folder that holds the project's copy of one program, as an entry for PATH. */
export function programFolder(name: RealAgent | "pnpm"): string {
  const folder = join(PROGRAMS, name);
  if (!existsSync(folder))
    throw new Error(`${name} is not installed. Run \`node test/programs/install.mjs\`.`);
  return folder;
}

/** Fills a folder with links to Node, git and the usual tools, and returns it as an entry for PATH. */
export function toolFolder(folder: string, { without = [] }: { without?: string[] } = {}): string {
  mkdirSync(folder, { recursive: true });
  const skipped = [...without, ...readdirSync(folder)];
  for (const tool of ["node", ...TOOLS.trim().split(/\s+/)].filter((name) => !skipped.includes(name))) {
    const path = tool === "node" ? process.execPath : findProgram(tool);
    if (path !== undefined) symlinkSync(path, join(folder, tool));
  }
  return folder;
}

/**
 * The whole environment in which the project's copy of an agent talks to a mock model. Use it in place of
 * `process.env`, never on top of it. `folder` is a temporary folder of the test's; it gets the home folder.
 */
export function realAgentEnv(agent: RealAgent, modelUrl: string, folder: string): Environment {
  if (new URL(modelUrl).hostname !== "127.0.0.1") throw new Error(`${modelUrl} is not a mock on loopback.`);
  const home = join(folder, "home");
  mkdirSync(home, { recursive: true });
  return {
    HOME: home,
    PATH: [programFolder(agent), toolFolder(join(folder, "tools"))].join(delimiter),
    SHELL: findProgram("bash") ?? "/bin/sh",
    LANG: "C.UTF-8",
    DO_NOT_TRACK: "1",
    ...SETTINGS[agent](modelUrl, home),
  };
}

const SETTINGS: Record<RealAgent, (url: string, home: string) => Environment> = {
  claude: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  }),

  codex(url, home) {
    const config = [
      'model_provider = "mock"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "feedback.enabled = false",
      "features.plugins = false",
      `model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_API_KEY" }`,
    ];
    writeSettings(join(home, ".codex/config.toml"), `${config.join("\n")}\n`);
    return { MOCK_API_KEY: "dummy" };
  },

  gemini(url, home) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      telemetry: { enabled: false },
    };
    writeSettings(join(home, ".gemini/settings.json"), JSON.stringify(settings));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url };
  },

  opencode: (url) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "anthropic/claude-sonnet-4-5",
      enabled_providers: ["anthropic"],
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy" } } },
      share: "disabled",
    }),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_PURE: "1",
    // It would otherwise fetch its plugin package at start-up.
    npm_config_offline: "true",
  }),

  copilot: (url) => ({
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "claude-sonnet-4.5",
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: "anthropic",
  }),
};

function writeSettings(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}
