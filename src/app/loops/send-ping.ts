import { SECOND } from "../../core/duration.ts";
import { joinUrl } from "../../outbox/sinks/http.ts";

const TIMEOUT_MS = 10 * SECOND;

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/**
 * The Healthchecks protocol: the check's address means success, and `/start` and `/fail` what they say.
 * Returns why the ping was not taken. The address is a secret, so no reason quotes it.
 */
export async function sendPing(
  addressOrVariable: string,
  signal: "start" | "success" | "fail",
  text: string,
): Promise<string | undefined> {
  const address = isHttpUrl(addressOrVariable) ? addressOrVariable : (process.env[addressOrVariable] ?? "");
  if (!isHttpUrl(address)) return `$${addressOrVariable} holds no address`;
  const url = new URL(address);
  if (signal !== "success") url.pathname = joinUrl(url.pathname, signal);
  try {
    const limit = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method: "POST", body: text, redirect: "manual", signal: limit });
    await response.body?.cancel();
    return response.ok ? undefined : `its server answered ${response.status}`;
  } catch {
    return "its server could not be reached";
  }
}
