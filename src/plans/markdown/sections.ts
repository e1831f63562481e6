import { BOLD_LEVEL, type Heading } from "./headings.ts";

/** The headings that are open once `heading` is passed, outermost first. */
export function enterSection(open: Heading[], heading: Heading): Heading[] {
  return [...open.filter((outer) => outer.level < heading.level), heading];
}

export function isRealHeading(heading: Heading): boolean {
  return heading.level < BOLD_LEVEL;
}
