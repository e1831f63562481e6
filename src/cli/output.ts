import { once } from "node:events";
import { createMask, maskedJson } from "../core/secrets.ts";
import { printable } from "../core/text.ts";

const mask = createMask(process.env);

/** All that Pawl prints passes through here: no secret, and no escape sequence of someone else's. */
export function safeText(text: string): string {
  // Before and after, as removing an escape may join the halves of a secret.
  return mask(printable(mask(text)));
}

export function printResult(text: string): void {
  if (text !== "") process.stdout.write(`${safeText(text)}\n`);
}

export function printProgress(text: string): void {
  process.stderr.write(`${safeText(text)}\n`);
}

export function printJson(document: unknown): void {
  // JSON escapes the low control characters by itself, but not the high ones, which some terminals obey.
  const text = maskedJson(mask, document).replace(
    /[\u007f-\u009f]/g,
    (each) => `\\u00${each.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${text}\n`);
}

export async function streamResult(text: string): Promise<void> {
  if (!process.stdout.write(safeText(text))) await once(process.stdout, "drain");
}
