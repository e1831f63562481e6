import { digestOf } from "../core/digest.ts";

/** A gate's id. The same parts give the same one, so asking again after a crash opens no second gate. */
export function nameGate(...parts: (string | number)[]): string {
  return `g${digestOf(parts, 7)}`;
}
