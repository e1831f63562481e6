import { anyOf } from "./patterns.ts";
import { REFUSAL, RETRACTION } from "./wording.ts";

/** How much of the message's end is read. */
const REACH = 120;

const MARK = "[,;.!?\\n—…-]";
const GAP = `(?:${MARK}|\\x20){0,6}`;
const FILLER = anyOf("but|oh|hmm|well|sorry|actually|maybe|please|thanks|还是|不过|但是?|先|哦|嗯|吧|了");
const ASIDES = `(?:${GAP}${anyOf(FILLER, REFUSAL)}){0,3}`;

const OPENS_WITH_RETRACTION = new RegExp(`^${ASIDES}${GAP}${RETRACTION}吧?\\x20{0,4}${MARK}`);
const ENDS_IN_RETRACTION = new RegExp(`(?:^|${MARK})${ASIDES}${GAP}${RETRACTION}${ASIDES}${GAP}$`);
const ONLY_REFUSAL = new RegExp(`^${ASIDES}${GAP}${REFUSAL}${ASIDES}${GAP}$`);

/** Whether the text that follows an invocation takes it back or puts it off. */
export function isRetracted(rest: string): boolean {
  return (
    OPENS_WITH_RETRACTION.test(rest) || ONLY_REFUSAL.test(rest) || ENDS_IN_RETRACTION.test(rest.slice(-REACH))
  );
}
