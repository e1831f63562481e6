import { resolve } from "node:path";
import { digestOf, sha256 } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { foldText, listSome } from "../../core/text.ts";
import { readTextIfPresent } from "../../process/files.ts";
import type { ChallengeFact } from "../charter/charter.ts";
import type { Finding } from "../ledger/proof.ts";
import type { WindowRecord } from "../ledger/window.ts";
import type { WindowSite } from "../site.ts";
import { keepForProof } from "../window-files.ts";

const LINES_ASKED = 3;

/** What a recital must repeat: lines that the window's nonce selects from the file as it is now, and the facts. */
export interface Challenge {
  path: string;
  text: string;
  lines: { number: number; text: string }[];
  facts: ChallengeFact[];
}

export function drawChallenge(root: string, window: WindowRecord, instance: string, file: string): Challenge {
  const path = resolve(root, file);
  const text = readTextIfPresent(path) ?? "";
  if (text.trim() === "")
    throw new InputError({ message: `${file} is missing or empty.`, fix: "Restore it." }, "refused");
  const digest = sha256(text);
  const all = splitLines(text).map((line, index) => ({ number: index + 1, text: line }));
  const lines = all
    .filter((line) => /[\p{L}\p{N}]/u.test(line.text))
    .map((line) => ({ line, lot: digestOf([window.nonce, instance, digest, line.number]) }))
    .sort((one, other) => one.lot.localeCompare(other.lot))
    .slice(0, LINES_ASKED)
    .map(({ line }) => line)
    .sort((one, other) => one.number - other.number);
  return { path, text, lines, facts: window.charter.challengeFacts };
}

/** The question, without the file. */
export function describeChallenge({ path, lines, facts }: Challenge): string {
  return [
    `Repeat, word for word, lines ${lines.map(({ number }) => number).join(", ")} of ${path}, or the whole file.`,
    "With single lines, repeat the value of each of these facts too:",
    ...facts.map(({ name, value }) => `- ${name}: ${value}`),
  ].join("\n");
}

export function numberLines({ text }: Challenge): string {
  return splitLines(text)
    .map((line, index) => `${index + 1}| ${line}`)
    .join("\n");
}

/** Marks an answer, and keeps it. */
export function judgeRecital(site: WindowSite, challenge: Challenge, answer: string): Finding {
  const { path, text, lines, facts } = challenge;
  const given = foldText(answer);
  const lacks = (wanted: string): boolean => !given.includes(foldText(wanted));
  const missing = [
    ...lines.filter((line) => lacks(line.text)).map(({ number }) => `line ${number}`),
    ...facts.filter(({ value }) => lacks(value)).map(({ name }) => `the ${name}`),
  ];
  const passed = !lacks(text) || missing.length === 0;
  const kept = keepForProof(site.places, site.window, answer);
  return {
    basis: { kind: "recital", path, fileDigest: sha256(text), answer: kept },
    at: site.now(),
    passed,
    summary: passed ? "The recital matches the file." : `The recital lacks ${listSome(missing)}.`,
  };
}

function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}
