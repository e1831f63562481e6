import type { FindingsView } from "../../operations/views/findings-view.ts";
import { table } from "./table.ts";

export function renderFindings({ findings }: FindingsView): string {
  return table(
    findings.map(({ status, topic, message, fix }) => [
      status,
      topic,
      fix ? `${message} Fix: ${fix}` : message,
    ]),
  );
}
