import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { fenced, section } from "../../core/markdown.ts";

const TRIES = 3;

export interface Draft {
  text: string;
  /** Absent when it is sound. */
  problems?: string;
}

/** A read-only agent with the repository in front of it. */
export interface Drafter {
  checkout: string;
  /** The repository's checks, which run for every task anyway. */
  checks: string[];
  /** Puts a prompt to the agent, and returns its reply. */
  ask(prompt: string): Promise<string>;
}

interface Assignment {
  /** What the document is called, and the tag that the reply puts around it. */
  noun: "plan" | "spec";
  instructions: string[];
  brief: string;
  form: string;
  /** Throws an `InputError` that the agent can act on. */
  validate(text: string): unknown;
}

/** Has an agent draft a document, and sends it back with the reader's complaints until it is sound. */
export async function redraftUntilSound(drafter: Drafter, assignment: Assignment): Promise<Draft> {
  let rejected: Draft = { text: "" };
  for (let tries = 0; tries < TRIES; tries++) {
    const reply = await drafter.ask(buildPrompt(drafter, assignment, rejected));
    const text = extractDocument(reply, assignment.noun);
    try {
      await assignment.validate(text);
      return { text };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      rejected = { text, problems: error.message };
    }
  }
  return rejected;
}

/** An unsound draft is kept too, as it was paid for, but never under the name asked for. Returns the file. */
export function saveDraft(wanted: string, { text, problems }: Draft): string {
  const file = problems === undefined ? wanted : `${wanted}.rejected`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: problems === undefined ? "wx" : "w" });
  return file;
}

function buildPrompt({ checks }: Drafter, assignment: Assignment, rejected: Draft): string {
  const { noun, instructions, brief, form } = assignment;
  const parts = [
    `Study the repository in the current folder, and write a ${noun} for the brief below. Change no file.`,
    ...instructions,
    section("Brief", brief),
    section("Checks that run for every task anyway", checks.join("\n")),
    section("Form", fenced(form)),
    rejected.problems &&
      section(
        "Your last draft, and what is wrong with it",
        `${fenced(rejected.text)}\n\n${rejected.problems}`,
      ),
    `Reply with the whole ${noun} between a line <${noun}> and a line </${noun}>, in under 15,000 characters.`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function extractDocument(reply: string, tag: string): string {
  const tagged = new RegExp(`^<${tag}>\\s*$([\\s\\S]*)^</${tag}>`, "m").exec(reply)?.[1] ?? reply;
  const unfenced = /^(`{3,})\w*\n([\s\S]*)\n\1$/.exec(tagged.trim())?.[2] ?? tagged;
  return `${unfenced.trim()}\n`;
}
