import { isMap, isNode, type Pair } from "yaml";
import * as z from "zod";
import { durationSchema } from "../../config/duration-schema.ts";
import { listOf } from "../../config/list-of.ts";
import { readYaml } from "../../config/read-yaml.ts";
import { InputError } from "../../core/errors.ts";
import { findFrontMatter } from "../../core/markdown.ts";
import { resolveZone } from "../../core/time.ts";
import type { CharterProblem } from "./charter.ts";
import { MAX_FRONT_MATTER_LENGTH, MAX_LENGTH_MS, MAX_TENETS } from "./limits.ts";
import { readDuration } from "./read-duration.ts";
import type { Range, SourceText } from "./source-text.ts";

const name = z.string().trim().min(1).max(1000);
const names = listOf(name, MAX_TENETS);
const duration = z
  .preprocess((value) => {
    const inWords = typeof value === "string" ? readDuration(value.normalize("NFKC")) : undefined;
    return inWords === undefined ? value : `${inWords}ms`;
  }, durationSchema)
  .refine((milliseconds) => milliseconds <= MAX_LENGTH_MS, "It is longer than a year");

const settingsSchema = z
  .object({
    title: z.coerce.string(),
    length: duration,
    timezone: name.refine((zone) => resolveZone(zone) !== undefined, "It is not a time zone"),
    grace: duration,
    plan: name,
    tenets: names,
    sinks: names,
    roles: z.record(name, z.enum(["runner", "agent", "operator"])),
    agentId: name,
    scope: name,
  })
  .partial();

export type Settings = z.output<typeof settingsSchema>;

const EXAMPLES: Record<keyof Settings, string> = {
  title: "Night shift",
  length: "12h",
  timezone: "UTC",
  grace: "15m",
  plan: "plan.md",
  tenets: "[]",
  sinks: "[]",
  roles: "{ maintainer: operator }",
  agentId: "pawl",
  scope: "window",
};
const KEYS = settingsSchema.keyof().options;
const ALIASES: Record<string, string> = { duration: "length", sink: "sinks", agent: "agentid" };

/** What site generators put there. Any other unknown key may be a mistyped setting. */
const PAGE_KEYS = /^(description|cover|authors?|date|tags|layout|slug|summary|version|name|status)$/;
const KEY = /^\s*(?:\{|"?[\p{L}\d_-]+"?\s*[:：])/u;

export interface FrontMatter {
  settings: Settings;
  /** Where the Markdown starts. */
  end: number;
  problems: CharterProblem[];
}

type Complain = (range: Range, message: string, fix?: string) => void;

export function readFrontMatter(source: SourceText): FrontMatter {
  const { body, start: bodyStart, end } = findFrontMatter(source.text);
  if (body.length > MAX_FRONT_MATTER_LENGTH) {
    const message = `Its front matter is longer than ${MAX_FRONT_MATTER_LENGTH} characters.`;
    throw new InputError({
      file: source.name,
      message,
      fix: "Keep only the settings between the two --- lines.",
    });
  }
  const first = body.split(/[\r\n]/).find((line) => /^\s*[^\s#]/.test(line));
  // Prose between two rules is not front matter, and may hold duties.
  if (first !== undefined && !KEY.test(first)) return { settings: {}, end: 0, problems: [] };

  const problems: CharterProblem[] = [];
  const complain: Complain = (range, message, fix) => {
    const excerpt = body.slice(range.start, range.end).trimEnd();
    const start = bodyStart + range.start;
    const span = source.spanOf({ start, end: start + excerpt.length });
    const text = fix ?? excerpt.replace(/^(?=.)/gm, "# ");
    problems.push({ code: "bad-setting", span, excerpt, message, fixes: [{ kind: "rewrite", text }] });
  };

  const yaml = readYaml(body);
  if ("faults" in yaml) {
    complain({ start: 0, end: body.length }, `The front matter is not YAML: ${yaml.faults[0]?.cause}.`);
    return { settings: {}, end, problems };
  }

  const { contents } = yaml.document;
  if (contents !== null && !isMap(contents))
    complain(
      { start: 0, end: body.length },
      "The front matter needs a plain colon and a space after each key.",
    );
  return {
    settings: readSettings(isMap(contents) ? contents.items : [], complain),
    end,
    problems,
  };
}

function readSettings(pairs: Pair[], complain: Complain): Settings {
  const settings: Settings = {};
  for (const pair of pairs) {
    const written = String(pair.key).normalize("NFKC").toLowerCase().replace(/[-_]/g, "");
    const key = KEYS.find((each) => each.toLowerCase() === (ALIASES[written] ?? written));
    if (key === undefined) {
      if (!PAGE_KEYS.test(written))
        complain(rangeOf(pair), `There is no setting "${pair.key}". Use one of: ${KEYS.join(", ")}.`);
      continue;
    }
    const parsed = settingsSchema.safeParse({ [key]: isNode(pair.value) ? pair.value.toJSON() : null });
    if (parsed.success) Object.assign(settings, parsed.data);
    else complain(rangeOf(pair), `${key}: ${parsed.error.issues[0]?.message}.`, `${key}: ${EXAMPLES[key]}`);
  }
  return settings;
}

function rangeOf({ key, value }: Pair): Range {
  const [start = 0, keyEnd = 0] = (isNode(key) && key.range) || [];
  return { start, end: (isNode(value) && value.range?.[1]) || keyEnd };
}
