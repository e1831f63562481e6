import { createHmac, timingSafeEqual } from "node:crypto";
import { sha256 } from "../core/digest.ts";
import { DAY } from "../core/duration.ts";

const PASS_LIFE_MS = 7 * DAY;

/** What a browser holds in place of the token. It is signed, not stored, so it outlasts a restart of the server. */
export function issuePass(token: string, now: number): { token: string; expiresAt: number } {
  const expiresAt = now + PASS_LIFE_MS;
  return { token: signPass(token, expiresAt), expiresAt };
}

/** Whether `given` is the token, or a pass that is still good. */
export function isAuthentic(token: string, given: string, now: number): boolean {
  const expiresAt = Number.parseInt(given, 10);
  return isSame(given, token) || (now < expiresAt && isSame(given, signPass(token, expiresAt)));
}

function signPass(token: string, expiresAt: number): string {
  return `${expiresAt}.${createHmac("sha256", token).update(`pass:${expiresAt}`).digest("base64url")}`;
}

/** Digests are compared, so that the time taken tells nothing, not even the length. */
function isSame(left: string, right: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(left)), Buffer.from(sha256(right)));
}
