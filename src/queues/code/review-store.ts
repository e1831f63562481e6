import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";

/** A task's work as a change from one commit to one tree. */
export interface Delta {
  /** The commit that holds the work. After a cleanup, git may prune it. */
  commit: string;
  base: string;
  tree: string;
}

/** One patch going into one checkout. */
export interface Application {
  folder: string;
  /** The checkout's HEAD, and that commit's tree with the patch in it. */
  head: string;
  tree: string;
}

type CodeEvent =
  | { type: "code.exported"; delta: Delta; digest: string }
  | { type: "code.applying"; application: Application; operator: string }
  | { type: "code.applied"; application: Application }
  /** The apply failed, and the checkout is as it was. */
  | { type: "code.undone"; reason: string }
  | { type: "code.cleaning"; refs: Record<string, string>; operator: string }
  | { type: "code.cleaned" };

/** How far a task has come through the review flow. */
export interface CodeReview {
  exported?: { delta: Delta; digest: string };
  /** An apply that was begun and not seen to end. */
  applying?: Application;
  applied?: Application;
  cleanup?: "begun" | "done";
}

const STREAM = "code:";

export const codeProjection: Projection = {
  name: "code",
  tables: ["code_reviews"],
  migrations: ["CREATE TABLE code_reviews (task TEXT PRIMARY KEY, record TEXT NOT NULL);"],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("code.")) return;
    const { stream, event } = stored as StoredEvent<CodeEvent>;
    const task = stream.slice(STREAM.length);
    const review = { ...readReview(journal, task), ...changesOf(event) };
    journal.sql("REPLACE INTO code_reviews VALUES (?, ?)").run(task, JSON.stringify(review));
  },
};

function changesOf(event: CodeEvent): CodeReview {
  switch (event.type) {
    case "code.exported":
      return { exported: { delta: event.delta, digest: event.digest } };
    case "code.applying":
      return { applying: event.application };
    case "code.applied":
      return { applying: undefined, applied: event.application };
    case "code.undone":
      return { applying: undefined };
    case "code.cleaning":
      return { cleanup: "begun" };
    case "code.cleaned":
      return { cleanup: "done" };
  }
}

export function readReview(journal: Journal, task: string): CodeReview {
  return readRecords<CodeReview>(journal, "SELECT record FROM code_reviews WHERE task = ?", task)[0] ?? {};
}

export function recordCodeEvent(journal: Journal, task: string, event: CodeEvent): void {
  journal.append(STREAM + task, [event]);
}
