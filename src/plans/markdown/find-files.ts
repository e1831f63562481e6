import type { Contract } from "../../core/contract.ts";
import { findNamedFiles, readListedFiles, toRepositoryPaths } from "../text/file-names.ts";
import { entriesOf, type Field } from "./fields.ts";

const VERB =
  /^[*_]{0,2}([\p{L} /()]{1,30})[*_]{0,2}[:：][*_]{0,2}\s+|^(create|modify|edit|update|delete|remove|test)\s+/iu;
const DELETING =
  /^(?:delete|remove|删除|削除|삭제|eliminar|supprimer|löschen|удалить)|files? to (?:delete|remove)/i;
const MARKED_DELETED = /\((?:deleted?|removed?)\)/i;
const ONLY_READING = /^(?:read|reference|see|context|none|no\s|参考|参照)/i;
const ONLY_VERIFIES = /^(?:run|verify|validate|confirm|check|ensure|review|test)\b/i;

type Files = Pick<Contract, "files" | "deletes">;

/** The files that a task lists in fields. With no such field, those that `sentences` name. */
export function findFiles(fields: Field[], sentences: string[], checkout?: string): Files {
  const listing = fields.filter((field) => field.kind === "files" || field.kind === "change");
  const found = listing.flatMap(readField);
  if (!listing.some((field) => field.kind === "files")) found.push(...sentences.map(readSentence));
  const gather = (key: keyof Files): string[] =>
    toRepositoryPaths(
      found.flatMap((entry) => entry[key]),
      checkout,
    );
  return { files: gather("files"), deletes: gather("deletes") };
}

function readField(field: Field): Files[] {
  return entriesOf(field).flatMap(({ text }) => {
    // Several verbs can share a line: "Create: a.ts; Delete: b.ts".
    return text.split(/;\s(?=\p{L}+:?\s)/u).flatMap((entry) => {
      if (ONLY_READING.test(entry)) return [];
      const match = VERB.exec(entry);
      const rest = entry.slice(match?.[0].length);
      const files = field.kind === "files" ? readListedFiles(rest) : findNamedFiles(rest);
      const deleted = DELETING.test(match?.[1] ?? match?.[2] ?? field.label) || MARKED_DELETED.test(entry);
      return [{ files, deletes: deleted ? files : [] }];
    });
  });
}

function readSentence(sentence: string): Files {
  const files = ONLY_VERIFIES.test(sentence) ? [] : findNamedFiles(sentence);
  // "Remove the flag from a.ts" deletes no file, so the name must follow the verb.
  const object = /^(?:delete|remove) (?:the )?(?:file )?`?([^\s`]+)/i.exec(sentence)?.[1];
  return { files, deletes: files.filter((file) => file === object) };
}
