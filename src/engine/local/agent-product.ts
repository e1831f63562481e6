import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/digest.ts";
import { LARGEST_PRODUCT_BYTES, type Report } from "../../core/work.ts";
import { readProduct } from "../attempts/read-product.ts";
import type { AttemptOrder } from "../executor.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { readAgentFile } from "./agent-report.ts";

/** Where the agent of a task that reports writes its report. */
export function productFileOf({ scratch }: Workspace): string {
  return join(scratch, "report.md");
}

export function placeEarlierProduct(workspace: Workspace, { reporting }: AttemptOrder): void {
  const text = readProduct(reporting?.earlier);
  if (text !== undefined) writeFileSync(productFileOf(workspace), text);
}

/** Copies the report to the attempt's folder, where it outlasts the workspace. */
export function keepProduct(workspace: Workspace, { reporting, folder }: AttemptOrder): Report | undefined {
  const text = reporting === undefined ? "" : readAgentFile(productFileOf(workspace), LARGEST_PRODUCT_BYTES);
  return keepReportIn(folder, text);
}

/** A blank report is none. */
export function keepReportIn(folder: string, text: string): Report | undefined {
  if (text.trim() === "") return undefined;
  const file = join(folder, "report.md");
  writeFileSync(file, text);
  return { file, digest: sha256(text) };
}
