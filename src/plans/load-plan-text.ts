import { readFile, stat } from "node:fs/promises";
import { hasCode, InputError, messageOf, type Problem } from "../core/errors.ts";
import { MAX_PLAN_BYTES } from "./limits.ts";

const NOT_TEXT: Problem = {
  message: "The plan is not UTF-8 text.",
  fix: "Name a Markdown, JSON or YAML file that is saved as UTF-8.",
};

/** The plan's text with any byte order mark kept, so that writing it back changes no byte. */
export async function loadPlanText(file: string, shownAs: string): Promise<string> {
  const loaded = await load(file).catch(explainFailure);
  if (typeof loaded === "string") return loaded;
  throw new InputError({ ...loaded, file: shownAs });
}

async function load(file: string): Promise<string | Problem> {
  const stats = await stat(file);
  if (!stats.isFile()) {
    return {
      message: stats.isDirectory() ? "This is a folder, not a plan." : "This is not a regular file.",
      fix: "Name the plan's file, such as tasks.md.",
    };
  }
  if (stats.size > MAX_PLAN_BYTES) {
    return {
      message: `The plan is larger than the limit of ${MAX_PLAN_BYTES / 1024 / 1024} MB.`,
      fix: "Split it into several plans.",
    };
  }
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await readFile(file));
  return text.includes("\0") ? NOT_TEXT : text;
}

function explainFailure(error: unknown): Problem {
  if (hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")) return NOT_TEXT;
  if (hasCode(error, "ENOENT", "ENOTDIR")) {
    return { message: "There is no such file.", fix: "Check the path of the plan." };
  }
  return { message: `The plan cannot be read: ${messageOf(error)}`, fix: "Check its path and permissions." };
}
