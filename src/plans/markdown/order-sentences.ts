import { withoutAsides, withoutBold } from "../text/inline.ts";
import { contentOf, type Line } from "./lines.ts";
import type { ReferenceReader } from "./references.ts";
import type { Statement } from "./statements.ts";

const IDS = String.raw`T\d+[a-z]?(?:(?:, and |, ?| and |/| ?[–-] ?)T\d+[a-z]?)*`;
const FORWARDS = "blocks?|before|must (?:complete|finish) before";
const BACKWARDS = "depends? on|requires?|after";
const SENTENCE = new RegExp(
  `^(${IDS}):? (?:(${FORWARDS})|${BACKWARDS}):? (${IDS}) ?(?:$|[.—–] ?(?!T\\d)|- )`,
  "i",
);

/**
 * spec-kit states edges in sentences such as "T008 blocks T009". Only a sentence that says nothing else
 * counts, since a false edge would make a cycle or hold work up.
 */
export function statementsOfSentences(lines: Line[], reader: ReferenceReader): Statement[] {
  return lines
    .filter((line) => line.kind === "prose" && /T\d/i.test(line.text))
    .flatMap((line) => {
      const clauses = withoutAsides(withoutBold(contentOf(line))).split(";");
      return clauses.flatMap((clause) => readClause(clause.replace(/\s+/g, " ").trim(), line.number, reader));
    });
}

function readClause(clause: string, line: number, reader: ReferenceReader): Statement[] {
  const [, subjects, forwards, value] = SENTENCE.exec(clause) ?? [];
  if (subjects === undefined || value === undefined) return [];
  return [
    {
      kind: forwards === undefined ? "follows" : "blocks",
      tasks: reader.read(subjects, line).tasks,
      value,
      line,
    },
  ];
}
