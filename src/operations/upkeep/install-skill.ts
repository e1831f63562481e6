import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { defineOperation } from "../operation.ts";

// Codex and Cursor both read the Agent Skills standard's own folder.
const FOLDERS = { claude: ".claude", codex: ".agents", cursor: ".agents" };
const AGENTS = ["claude", "codex", "cursor"] as const;

export const installSkill = defineOperation({
  name: "skill.install",
  summary: "Write the skill that teaches an agent to work with Pawl.",
  authority: "anyone",
  input: z.object({
    agent: z.array(z.enum(AGENTS)).optional(),
    user: z.boolean().optional(),
    force: z.boolean().optional(),
  }),
  output: z.object({ files: z.array(z.string()) }),
  run({ agent = [...AGENTS], user, force }, session) {
    const skill = readFileSync(new URL("../skill/pawl/SKILL.md", import.meta.url), "utf8");
    const top = user ? homedir() : session.place.root;
    const files = [...new Set(agent.map((name) => join(top, FOLDERS[name], "skills", "pawl", "SKILL.md")))];

    const differing = files.filter((file) => (readTextIfPresent(file) ?? skill) !== skill);
    if (differing.length > 0 && !force) {
      const message = "It holds your edits, or another version of the skill.";
      const fix = "Add --force to replace it.";
      throw new InputError(differing.map((file) => ({ file, message, fix })));
    }
    for (const file of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, skill);
    }
    return { files };
  },
});
