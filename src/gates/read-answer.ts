import { InputError } from "../core/errors.ts";
import { type Answer, type Gate, spellOption } from "./gate.ts";

/** An option's name, with a note where it takes one; or else the operator's own words. */
export function readAnswer({ id, options }: Gate, words: string): Answer {
  const text = words.trim();
  const [first = ""] = text.split(/\s/, 1);
  const note = text.slice(first.length).trim();
  const name = first.toLowerCase().replaceAll("_", "-");
  const named = options.find((option) => option.name === name && !option.takesText && !option.takesSecret);
  if (named !== undefined && note === "" && named.note !== "required") return { choice: name };
  if (named?.note !== undefined && note !== "") return { choice: name, text: note };

  const free = options.find(({ takesText }) => takesText);
  if (free !== undefined && text !== "") return { choice: free.name, text };
  const spellings = options.map((option) => (option.takesText ? "your own words" : spellOption(option)));
  // Words that were meant as the secret must not be printed back.
  const given = options.some(({ takesSecret }) => takesSecret) ? "That" : `"${text}"`;
  throw new InputError({
    message: `${given} does not answer gate ${id}.`,
    fix: `Answer with ${spellings.join(" or ")}.`,
  });
}
