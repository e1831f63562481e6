import { sha256 } from "../../core/digest.ts";
import type { Report } from "../../core/work.ts";
import { readTextIfPresent } from "../../process/files.ts";

/** The report's text. Undefined if its file is gone, or is not what the journal says. */
export function readProduct(report: Report | undefined): string | undefined {
  const text = report && readTextIfPresent(report.file);
  return text !== undefined && sha256(text) === report?.digest ? text : undefined;
}
