import { withoutAsides, withoutBold } from "../text/inline.ts";
import { contentOf, type Line } from "./lines.ts";
import type { ReferenceReader } from "./references.ts";
import type { Statement } from "./statements.ts";

const IDS = String.raw`T\d+[a-z]?(?:(?:, and |, ?| and | ?[–-] ?)T\d+[a-z]?)*`;
const SENTENCE = new RegExp(
  `^(${IDS}):? (?:(blocks?|before|must (?:complete|finish) before)|depends? on|requires?|after):? (${IDS})(?:$|[.;]| [—–-] )`,
);

/**
 * spec-kit states edges in sentences such as "T008 blocks T009". Only a sentence that says nothing else
 * counts, since a false edge would make a cycle or hold work up.
 */
export function statementsOfSentences(lines: Line[], reader: ReferenceReader): Statement[] {
  return lines.flatMap((line): Statement[] => {
    if (line.kind !== "prose" || !/T\d/.test(line.text)) return [];
    // "Tests (T004-T007) before models (T008)" names its tasks in the brackets.
    const unwrapped = withoutBold(contentOf(line)).replace(
      /^[A-Za-z ]{1,40} \((T\d[^()]*)\) (before|depends? on) [A-Za-z ]{1,40} \((T\d[^()]*)\)$/,
      "$1 $2 $3",
    );
    const [, subjects, forwards, value] =
      SENTENCE.exec(withoutAsides(unwrapped).replace(/\s+/g, " ").trim()) ?? [];
    if (subjects === undefined || value === undefined) return [];
    const { tasks } = reader.read(subjects, line.number);
    return [{ kind: forwards === undefined ? "follows" : "blocks", tasks, value, line: line.number }];
  });
}
