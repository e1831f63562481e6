import { parseSettings } from "../../config/parse-config.ts";
import { InputError } from "../../core/errors.ts";
import type { Line } from "../../plans/markdown/lines.ts";
import { type Loop, runbookPathOf } from "../loop.ts";
import { listUnenforceable, type Values, valuesSchema } from "./values.ts";

const MANUAL = "docs/runbooks.md";

const KEYS = new Map(Object.keys(valuesSchema.shape).map((key) => [key.toLowerCase(), key]));

/** Front matter below a title, between other markers or with no end would otherwise be prose that binds nothing. */
export function refuseStrayValues(preface: Line[], file: string): void {
  const keys = [...KEYS.values()];
  for (const { text, number } of preface) {
    const key = keys.find((each) => foldKey(text.trim()).startsWith(`${each}:`));
    if (key === undefined) continue;
    throw new InputError({
      file,
      line: number,
      message: `${key}: This value is outside the front matter, so it would not be enforced.`,
      fix: "Put the values at the very top of the file, between two lines of ---.",
    });
  }
}

export function readValues(lines: Line[], loop: Pick<Loop, "name" | "body">, defaults: Values): Values {
  const file = runbookPathOf(loop.name);
  // Padded, so that the parser's line numbers are the file's.
  const yaml = "\n".repeat((lines[0]?.number ?? 1) - 1) + lines.map(({ text }) => foldKey(text)).join("\n");
  const written = Object.entries(parseSettings(yaml, file, valuesSchema, MANUAL));
  const values = { ...defaults, ...Object.fromEntries(written.filter(([, value]) => value !== undefined)) };
  const idle = listUnenforceable(loop.body, values).map((key) => ({
    file,
    line: lines.find(({ text }) => foldKey(text).startsWith(key))?.number,
    message: `${key}: Pawl cannot hold a ${loop.body.kind} loop to this value.`,
    fix:
      loop.body.kind === "queue"
        ? "Remove it here, and set it for the queue in .pawl/config.yaml."
        : "Remove it, or have an agent do the work with --prompt. `approval: always` suits any loop.",
  }));
  if (idle.length > 0) throw new InputError(idle);
  return values;
}

/** `Max-Items：` reads as `maxItems: `, and an indenting tab as spaces. */
function foldKey(line: string): string {
  return line.replace(/^\t+/, "  ").replace(/^([\p{L}_ -]{1,40})[:：]\s*/u, (whole, written: string) => {
    const key = KEYS.get(written.normalize("NFKD").toLowerCase().replace(/\P{L}/gu, ""));
    return key === undefined ? whole : `${key}: `;
  });
}
