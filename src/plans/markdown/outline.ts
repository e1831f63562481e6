import type { Dialect } from "../plan.ts";
import type { Edit, Parent } from "../reading.ts";
import type { Heading } from "./headings.ts";
import type { Line } from "./lines.ts";

/** Where a task is in a Markdown plan, before its text is read. */
export interface Item {
  id: string;
  title: string;
  /** Its heading or checkbox. */
  head: Line;
  body: Line[];
  /** The headings above it, outermost first. */
  sections: Heading[];
  /** The items that hold it, outermost first. */
  ancestors: Pick<Item, "title" | "head" | "body">[];
  /** The prose between its section's heading and the section's first task. */
  preamble: string[];
  done: boolean;
  starred: boolean;
  together?: string;
  ticks: Edit[];
}

export interface Outline {
  dialect: Dialect;
  items: Item[];
  parents: Parent[];
}
