import type { PageView } from "../../../src/operations/account/read-output.ts";

export type Side = "start" | "end";

// So the document holds about the same amount of text, however large the file is.
const MOST_CHARACTERS = 200_000;
const FEWEST_PAGES = 3;
const FULL_PAGE_CHARACTERS = 8_000;

/** Adds a page at one side of those that are held, and lets go of the surplus at the other. */
export function holdPage(held: PageView[], page: PageView, side: Side): PageView[] {
  const pages = side === "start" ? [page, ...held] : appendPage(held, page);
  let weight = pages.reduce((sum, each) => sum + weigh(each), 0);
  while (weight > MOST_CHARACTERS && pages.length > FEWEST_PAGES)
    weight -= weigh(side === "start" ? pages.pop() : pages.shift());
  return pages;
}

/** A live agent adds a line at a time, and those share a page. */
function appendPage(held: PageView[], page: PageView): PageView[] {
  const last = held.at(-1);
  if (last === undefined || (weigh(last) >= FULL_PAGE_CHARACTERS && weigh(page) > 0)) return [...held, page];
  return held.with(-1, { ...last, to: page.to, entries: [...last.entries, ...page.entries] });
}

function weigh(page: PageView | undefined): number {
  return page?.entries.reduce((sum, { text }) => sum + text.length + 1, 0) ?? 0;
}
