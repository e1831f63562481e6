import { join } from "node:path";
import { userFolder } from "../../process/sandbox.ts";
import type { Service, ServiceManager } from "./service-manager.ts";

export const systemd: ServiceManager = {
  fileOf: (name) => join(unitsFolder(), `${name}.service`),
  linkOf: (name) => join(unitsFolder(), "default.target.wants", `${name}.service`),
  render: renderUnit,
  startCommands: (name) => [
    "systemctl --user daemon-reload",
    `systemctl --user enable ${name}`,
    `systemctl --user restart ${name}`,
    "loginctl enable-linger",
  ],
  stopCommands: (name) => [`systemctl --user stop ${name}`, "systemctl --user daemon-reload"],
};

function unitsFolder(): string {
  return join(userFolder("XDG_CONFIG_HOME", ".config"), "systemd", "user");
}

function renderUnit({ root, argv, environment }: Service): string {
  // Systemd takes no quote or backslash in a program's path, but it does in an argument. Only here is `$` special.
  const words = argv.map((word) => quote(word).replaceAll("$", () => "$$"));
  const variables = Object.entries(environment).map(
    ([name, value]) => `Environment=${quote(`${name}=${value}`)}`,
  );
  return `[Unit]
Description=Pawl for ${quote(root)}

[Service]
ExecStart=/usr/bin/env ${words.join(" ")}
${variables.join("\n")}
Restart=on-failure
RestartSec=10
# Runs and ticks carry on while the server restarts.
KillMode=process

[Install]
WantedBy=default.target
`;
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}
