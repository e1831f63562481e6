import { type ReadContext, type Reading, UNREADABLE } from "../reading.ts";
import { readNative } from "./native.ts";
import { openYaml } from "./yaml-source.ts";

export function readYamlPlan(text: string, context: ReadContext): Reading {
  const source = openYaml(text, context);
  return source === undefined ? UNREADABLE : readNative(source, context);
}
