import type { Mask } from "../core/secrets.ts";

/** Only strings are masked, so that a secret which looks like a number cannot break the document. */
export function maskedJson(mask: Mask, document: unknown): string {
  return JSON.stringify(document ?? null, (_key, value) => (typeof value === "string" ? mask(value) : value));
}

export const JSON_HEADERS = { "Content-Type": "application/json" };
