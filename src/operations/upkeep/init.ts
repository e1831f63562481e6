import { join } from "node:path";
import * as z from "zod";
import { installedAgents } from "../../agents/registry.ts";
import { chooseChecks } from "../../app/preflight/choose-checks.ts";
import { findLocalFiles } from "../../app/preflight/choose-copies.ts";
import { configTemplate } from "../../config/config-template.ts";
import { CONFIG_FILE } from "../../config/places.ts";
import { openRepository } from "../../git/repository.ts";
import { createFile } from "../../process/files.ts";
import { defineOperation } from "../operation.ts";

export const init = defineOperation({
  name: "init",
  summary: "Write a commented config file.",
  authority: "operator",
  input: z.object({}),
  output: z.object({ file: z.string() }),
  async run(_input, { place }) {
    // The config's commands run at the root, so that is where they are detected.
    const repository = await openRepository({ ...place, prefix: "" });
    const { checks, setup } = await chooseChecks(repository, {}, undefined);
    const text = configTemplate({
      agent: installedAgents()[0]?.name,
      checks: checks.map(({ command }) => command),
      setup: setup?.command,
      localFiles: await findLocalFiles(repository),
    });

    const file = join(place.root, CONFIG_FILE);
    createFile(file, text, { file: CONFIG_FILE, fix: "Edit it, or delete it first." });
    return { file };
  },
});
