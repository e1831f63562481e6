import { stringify } from "yaml";
import { configSchema, queueSchema } from "../../src/config/config-schema.ts";
import type { Notes } from "../../src/config/setting.ts";
import { groupBy } from "../../src/core/group-by.ts";
import { type Key, listKeys } from "./list-keys.ts";
import { code, codes, linkTo, page, table } from "./markdown.ts";
import { shapeConfig } from "./shape-config.ts";

const HEADER = ["Key", "Value", "Default", "Flag", "Meaning"];
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

export function describeConfig(): string {
  const keys = listKeys(shapeConfig());
  const below = groupBy(
    keys.filter(({ path }) => path.length > 1),
    ({ path }) => path[0] ?? "",
  );
  const nameOf = ({ path: [name = ""] }: Key): string =>
    below.has(name) ? linkTo(name, code(name)) : code(name);
  const topRows = keys
    .filter(({ path }) => path.length === 1)
    .map((key) => [nameOf(key), ...describeKey(key)]);
  const notForQueues = Object.keys(configSchema.shape).filter((key) => !(key in queueSchema.shape));

  return page("Config reference", "src/config", [
    "Every key of `.pawl/config.yaml`. [Configuration](../configuration.md) says how the file is read.",
    table(HEADER, topRows),
    ...[...below].flatMap(([name, nested]) => [
      `## ${name}`,
      name === "queues" ? `A queue takes every key above but ${codes(notForQueues)}. These are its own:` : "",
      table(
        HEADER,
        nested.map((key) => [code(key.path.slice(1).join(".")), ...describeKey(key)]),
      ),
    ]),
  ]);
}

function describeKey({ shapes, onlyFor, isRequired, sameAs }: Key): string[] {
  const { description, default: fallback, flags = [], page: manual } = shapes[0] ?? {};
  const sentences = [
    description,
    sameAs && `Written as ${linkTo(sameAs, code(sameAs))} is.`,
    onlyFor.length > 0 && `Only for ${EITHER.format(onlyFor.map(code))}.`,
    manual && `[More](../${manual})`,
  ];
  const shown = fallback === undefined ? "" : code(stringify(fallback).trim());
  return [
    EITHER.format(new Set(shapes.flatMap(nameValues))),
    isRequired ? "required" : shown,
    codes(flags),
    sentences.filter(Boolean).join(" "),
  ];
}

/** What a value may be, in a word or two for each alternative. */
function nameValues(shape: Notes): string[] {
  const { anyOf, type, title, minimum, maximum = Number.MAX_SAFE_INTEGER } = shape;
  // One value may stand for a list, as the manual says once.
  const list = anyOf?.find((each) => each.type === "array");
  if (anyOf !== undefined) return (list ? [list] : anyOf).flatMap(nameValues);
  const choices = shape.const === undefined ? shape.enum : [shape.const];
  if (choices !== undefined) return choices.map((choice) => code(String(choice)));
  switch (type) {
    case "boolean":
      return [code("true"), code("false")];
    case "array": {
      const { enum: members } = shape.items as Notes;
      return [members === undefined ? "list" : `list of ${codes(members.map(String))}`];
    }
    case "object":
      return ["map"];
    case "integer":
      if (minimum === undefined || minimum < 0) return ["number"];
      return [maximum < Number.MAX_SAFE_INTEGER ? `${minimum} to ${maximum}` : `${minimum} or more`];
    case "number":
      return ["number"];
    default:
      return [title ?? "text"];
  }
}
