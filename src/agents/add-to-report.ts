import { InputError } from "../core/errors.ts";
import { readTextIfPresent, writeRecord } from "../process/files.ts";
import { parseRecord } from "./stream/json.ts";

/** The agent's side of the report file. It keeps the fields that are there already. */
export function addToReport(fields: Record<string, unknown>): void {
  const file = process.env.PAWL_REPORT_FILE;
  if (!file) {
    throw new InputError({
      message: "There is no attempt to report on: PAWL_REPORT_FILE is not set.",
      fix: "Report only from an agent that Pawl started, and pass that variable on to `pawl mcp`.",
    });
  }
  writeRecord(file, { ...parseRecord(readTextIfPresent(file) ?? ""), ...fields });
}
