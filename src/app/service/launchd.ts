import { homedir } from "node:os";
import { join } from "node:path";
import { shellQuote } from "../../core/shell.ts";
import type { Service, ServiceManager } from "./service-manager.ts";

const DOMAIN = "gui/$(id -u)";

export const launchd: ServiceManager = {
  fileOf,
  render: renderPlist,
  startCommands: (name) => [
    `launchctl bootout ${DOMAIN}/${name} 2>/dev/null`,
    `launchctl bootstrap ${DOMAIN} ${shellQuote(fileOf(name))}`,
  ],
  stopCommands: (name) => [`launchctl bootout ${DOMAIN}/${name}`],
};

function fileOf(name: string): string {
  return join(homedir(), "Library", "LaunchAgents", `${name}.plist`);
}

function renderPlist({ name, argv, environment, logFile }: Service): string {
  const variables = Object.entries(environment).map(
    ([variable, value]) => `<key>${variable}</key>${asString(value)}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${asString(name)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(asString).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>StandardOutPath</key>${asString(logFile)}
  <key>StandardErrorPath</key>${asString(logFile)}
</dict>
</plist>
`;
}

function asString(text: string): string {
  return `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
}
