import { existsSync } from "node:fs";
import { runProgram } from "./launcher.ts";

/** Also removes what a tool made read-only, as Go does with its module cache. */
export async function removeFolder(folder: string): Promise<void> {
  if (!existsSync(folder) || (await runProgram(["rm", "-rf", folder])).exitCode === 0) return;
  await runProgram(["chmod", "-R", "u+rwX", folder]);
  const { exitCode, stderr } = await runProgram(["rm", "-rf", folder]);
  if (exitCode !== 0) throw new Error(stderr.trim());
}
