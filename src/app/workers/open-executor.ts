import type { Executor } from "../../engine/executor.ts";
import { createLocalExecutor, type LocalOptions } from "../../engine/local/local-executor.ts";
import type { RemoteOptions } from "../../remote/coordinator/remote-executor.ts";
import { type Choices, localSettingsOf } from "../runs/settings.ts";

type ExecutorStart = Omit<LocalOptions, "settings"> & Pick<RemoteOptions, "giveUp" | "notify" | "onRoster">;

/** This machine, or the workers that the crew is on. Nothing of Temporal's loads for the former. */
export async function openExecutor(choices: Choices, start: ExecutorStart): Promise<Executor> {
  const { config, crew, copies = [] } = choices;
  const { run, repository, places, supervisor } = start;
  const settings = localSettingsOf(choices);
  if (crew.link === undefined) return createLocalExecutor({ run, repository, places, supervisor, settings });

  const { openRemoteExecutor } = await import("../../remote/coordinator/remote-executor.ts");
  const copy = [...new Set([...(config.copy ?? []), ...copies])];
  return openRemoteExecutor({ ...start, link: crew.link, settings, copy, confine: config.confine });
}
