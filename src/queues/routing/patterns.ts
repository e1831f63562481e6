import { escapeRegExp } from "../../core/text.ts";
import { foldText } from "./fold-text.ts";

// Every repetition in a routing pattern is bounded, which keeps classifying linear in the message.

/** Any one of the alternatives. A space in one stands for a few spaces, or for none. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join("|").replaceAll(" ", "\\x20{0,4}")})`;
}

/** The pattern, where it is not a part of a longer Latin word, a path or a flag. */
export function whole(pattern: string): string {
  return `(?:(?<![a-z0-9_/-])|(?![a-z0-9]))${pattern}(?:(?![a-z0-9_/-])|(?<![a-z0-9]))`;
}

/** Users' phrases as patterns that match nothing but their text. Spaces around Latin words are optional. */
export function literals(phrases: string[] = []): string[] {
  return phrases.map((phrase) => {
    const words =
      foldText(phrase)
        .replaceAll("’", "'")
        .match(/[a-z0-9]+|\S/gu) ?? [];
    return words.map(escapeRegExp).join(" ");
  });
}

export function startsWith(pattern: string): RegExp {
  return new RegExp(`^\\x20{0,8}${whole(pattern)}`);
}

export function contains(pattern: string): RegExp {
  return new RegExp(whole(pattern));
}
