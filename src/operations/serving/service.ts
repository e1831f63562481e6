import { existsSync } from "node:fs";
import * as z from "zod";
import { readSchedulerState } from "../../app/scheduler/scheduler-state.ts";
import { findServer } from "../../app/server/server-address.ts";
import { serverOptions } from "../../app/server/server-options.ts";
import { installService, locateService, uninstallService } from "../../app/service/manage-service.ts";
import { MANAGER_NAMES } from "../../app/service/service-manager.ts";
import { readServiceRecord } from "../../app/service/service-record.ts";
import { defineOperation } from "../operation.ts";

const MOST_VARIABLES = 100;

const choice = z.object({
  manager: z.enum(MANAGER_NAMES).default(process.platform === "darwin" ? "launchd" : "systemd"),
});

const variableName = z.string().refine((name) => /^[A-Za-z_]\w*$/.test(name), {
  message: "it is not a variable's name",
  params: { fix: "Give only the name. Its value is read from your environment." },
});

const serviceView = z.object({
  name: z.string(),
  file: z.string(),
  /** Shell commands for the operator to run next. */
  next: z.array(z.string()),
});

export const serviceInstall = defineOperation({
  name: "service.install",
  summary: "Write a systemd user unit or a launchd file that keeps `pawl serve` running.",
  authority: "operator",
  input: choice.extend({
    ...serverOptions.shape,
    env: z.array(variableName).max(MOST_VARIABLES).default([]),
  }),
  output: serviceView.extend({ variables: z.array(z.string()), leftOut: z.array(z.string()) }),
  run({ manager, ...order }, session) {
    const site = locateService(session, manager);
    const { name, file } = site;
    return { name, file, ...installService(session, site, order), next: site.manager.startCommands(name) };
  },
});

export const serviceUninstall = defineOperation({
  name: "service.uninstall",
  summary: "Delete the service's files.",
  authority: "operator",
  input: choice,
  output: serviceView.extend({ wasInstalled: z.boolean() }),
  run({ manager }, session) {
    const site = locateService(session, manager);
    const { name, file } = site;
    const wasInstalled = uninstallService(session, site);
    return { name, file, wasInstalled, next: wasInstalled ? site.manager.stopCommands(name) : [] };
  },
});

export const serviceStatus = defineOperation({
  name: "service.status",
  summary: "Show whether the service is installed, and whether a server is really running.",
  authority: "anyone",
  readOnly: true,
  input: choice,
  output: serviceView.extend({
    isInstalled: z.boolean(),
    /** `stalled`: its process lives, and its scheduler has gone silent. */
    server: z.enum(["running", "stalled", "stopped"]),
    url: z.string().optional(),
    pid: z.number().optional(),
    /** What the service would start, and which is gone, as after an upgrade of Node. */
    missing: z.array(z.string()),
  }),
  run(input, session) {
    const { manager, name, file } = locateService(session, input.manager);
    const { places } = session;
    const isInstalled = existsSync(file);
    const { isAlive, isBeating } = readSchedulerState(places, Date.now());
    const { url, pid } = findServer(places) ?? {};
    const missing = readServiceRecord(places)?.programs.filter((program) => !existsSync(program)) ?? [];
    const toRun = isBeating ? [] : manager.startCommands(name);
    const next = isInstalled && missing.length === 0 ? toRun : ["pawl service install"];
    const silence = isAlive ? ("stalled" as const) : ("stopped" as const);
    return {
      name,
      file,
      isInstalled,
      server: isBeating ? ("running" as const) : silence,
      url,
      pid,
      missing,
      next,
    };
  },
});
