import { listSome } from "../../core/text.ts";
import type { OutputOf } from "../../operations/operation.ts";
import type { serviceInstall, serviceStatus, serviceUninstall } from "../../operations/serving/service.ts";

export function renderInstall({ file, variables, leftOut, next }: OutputOf<typeof serviceInstall>): string {
  const lines = [
    `Wrote ${file}.`,
    variables.length > 0 && `It gets ${variables.join(", ")} from a private file.`,
    leftOut.length > 0 &&
      `It does not get ${listSome(leftOut, 10)}. Add --env NAME for each that agents or sinks need.`,
  ];
  return withCommands(lines, "Start it", next);
}

export function renderUninstall({ file, wasInstalled, next }: OutputOf<typeof serviceUninstall>): string {
  return withCommands([wasInstalled ? `Deleted ${file}.` : "No service is installed."], "Stop it", next);
}

export function renderServiceStatus(status: OutputOf<typeof serviceStatus>): string {
  const { file, isInstalled, server, url, pid, missing, next } = status;
  const lines = [
    `Service: ${isInstalled ? file : "not installed"}`,
    `Server:  ${server}${url === undefined ? "" : `, at ${url} (process ${pid})`}`,
    ...missing.map((program) => `${program} is gone, so the service cannot start.`),
  ];
  return withCommands(lines, "Next", next);
}

function withCommands(lines: (string | false)[], lead: string, commands: string[]): string {
  const block = commands.length === 0 ? [] : [`${lead}:`, ...commands.map((command) => `  ${command}`)];
  return [...lines.filter(Boolean), ...block].join("\n");
}
