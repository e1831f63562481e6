import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Places } from "../../config/places.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { slugOf } from "../../core/names.ts";
import { isSecretName } from "../../core/secrets.ts";
import { pawlProgram } from "../detached/start-detached.ts";
import type { Session } from "../session.ts";
import { launchd } from "./launchd.ts";
import type { ManagerName, Service, ServiceManager } from "./service-manager.ts";
import { type ServiceRecord, serviceRecordFile } from "./service-record.ts";
import { systemd } from "./systemd.ts";

const MANAGERS: Record<ManagerName, ServiceManager> = { systemd, launchd };

/** They hold no secret, and Node reads some of them before any of Pawl runs. */
const PLAIN_VARIABLES = ["LANG", "LC_ALL", "TZ", "NODE_EXTRA_CA_CERTS"];

interface ServiceSite {
  manager: ServiceManager;
  name: string;
  file: string;
}

export function locateService({ place }: Session, managerName: ManagerName): ServiceSite {
  const manager = MANAGERS[managerName];
  const name = `pawl-${slugOf(basename(dirname(place.commonDir))).slice(0, 24)}-${digestOf([place.commonDir], 8)}`;
  return { manager, name, file: manager.fileOf(name) };
}

interface ServiceOrder {
  port?: number;
  jobs?: number;
  /** The names of variables to take along. */
  env: string[];
}

/** Returns the names of the variables that it took along, and of the secret ones that it did not. */
export function installService(
  { place, places }: Session,
  { manager, name, file }: ServiceSite,
  { env, ...flags }: ServiceOrder,
): { variables: string[]; leftOut: string[] } {
  const variables = { ...pickVariables(["PAWL_TOKEN"]), ...requireVariables(env) };
  const programs = [process.execPath, pawlProgram()];
  const given = Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}`, `${value}`],
  );
  const service: Service = {
    name,
    root: place.root,
    argv: [...programs, "serve", "--root", place.root, "--as-service", ...given],
    environment: plainEnvironment(places),
    logFile: join(places.state, "service.log"),
  };
  refuseControlCharacters(service);

  for (const folder of [places.state, dirname(serviceRecordFile(places))])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(serviceRecordFile(places), JSON.stringify({ programs, variables } satisfies ServiceRecord), {
    mode: 0o600,
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, manager.render(service), { mode: 0o644 });
  const leftOut = Object.keys(process.env).filter(
    (each) => isSecretName(each) && process.env[each] && !(each in variables),
  );
  return { variables: Object.keys(variables), leftOut: leftOut.sort() };
}

/** Returns whether there was one. */
export function uninstallService({ places }: Session, { manager, name, file }: ServiceSite): boolean {
  const wasInstalled = existsSync(file);
  for (const each of [manager.linkOf?.(name) ?? [], file, serviceRecordFile(places)].flat())
    rmSync(each, { force: true });
  return wasInstalled;
}

function plainEnvironment({ operator }: Places): Record<string, string> {
  // A relative entry would be looked up in whichever workspace a command runs in.
  const folders = new Set(
    [...(process.env.PATH ?? "").split(delimiter), dirname(process.execPath)].filter(isAbsolute),
  );
  // The same home, or the service would have another credential than the operator who answers its gates.
  return {
    PATH: [...folders].join(delimiter),
    PAWL_HOME: dirname(operator),
    ...pickVariables(PLAIN_VARIABLES),
  };
}

function pickVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

function requireVariables(names: string[]): Record<string, string> {
  const unset = names.find((name) => !process.env[name]);
  if (unset === undefined) return pickVariables(names);
  throw new InputError({
    message: `The variable ${unset} is not set.`,
    fix: "Export it, then install again.",
  });
}

function refuseControlCharacters({ argv, environment }: Service): void {
  const bad = [...argv, ...Object.values(environment)].find((text) => /\p{Cc}/u.test(text));
  if (bad === undefined) return;
  throw new InputError({
    message: `A service's file cannot hold the control character in ${JSON.stringify(bad)}.`,
    fix: "Rename the folder, or mend the variable.",
  });
}
