import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { abridge } from "../../core/text.ts";
import type { TaskRecord } from "../../engine/state/task-record.ts";
import { findRunOfTask, findTask } from "../../engine/store/run-queries.ts";
import { asConfigArgs, Git } from "../../git/git.ts";
import { LARGEST_TEXT, LINE_KINDS, readPatch } from "../../git/read-patch.ts";
import { type ChangedFile, listChangedFiles } from "../../queues/code/changed-files.ts";
import type { Delta } from "../../queues/code/review-store.ts";
import { defineOperation } from "../operation.ts";
import { changedFileView } from "../views/code-view.ts";
import { taskAddress } from "./show-task.ts";

const MOST_FILES = 2000;
const MOST_LINES = 5000;
const LONGEST_LINE = 2000;
// Up to these, the files' lines come with the list.
const EAGER_FILES = 25;
const EAGER_LINES = 1500;

/** A file larger than 2 MB counts as binary. */
const fileView = changedFileView.extend({
  /** Absent for the rest of a large diff: ask for that file by its `path`. */
  lines: z
    .array(
      z.object({
        kind: z.enum(LINE_KINDS),
        text: z.string(),
        before: z.number().optional(),
        after: z.number().optional(),
      }),
    )
    .optional(),
});

const diffView = z.object({
  /** Absent when the task has no work yet. */
  range: z.object({ base: z.string(), commit: z.string(), tree: z.string() }).optional(),
  files: z.array(fileView),
  moreFiles: z.number(),
});

export type DiffView = z.output<typeof diffView>;

export const taskDiff = defineOperation({
  name: "task.diff",
  summary: "Show what a task changed: its commit, or else its latest work.",
  authority: "anyone",
  readOnly: true,
  input: taskAddress.extend({
    path: z.string().optional(),
    /** Refuses unless the task's work is this very tree. */
    tree: z.string().optional(),
  }),
  output: diffView,
  async run({ run, task: id, path, tree }, { journal, place }) {
    const task = findTask(journal, findRunOfTask(journal, id, run).id, id);
    if (tree !== undefined && tree !== task.work?.tree)
      throw new InputError(
        {
          message: `The work of task ${id} is no longer that tree.`,
          fix: "Read the task's current diff instead.",
        },
        "refused",
      );
    const git = new Git(place.root).with(asConfigArgs([LARGEST_TEXT]));
    const range = await chooseRange(git, task, tree !== undefined);
    if (range === undefined) return { files: [], moreFiles: 0 };

    const changed = await listChangedFiles(git, range);
    const wanted = changed.filter((file) => path === undefined || file.path === path);
    const eager = path === undefined ? chooseEager(wanted) : wanted;
    const files = wanted
      .slice(0, MOST_FILES)
      .map(async (file) =>
        eager.includes(file) ? { ...file, lines: await readShown(git, range, file) } : file,
      );
    return { range, files: await Promise.all(files), moreFiles: Math.max(0, wanted.length - MOST_FILES) };
  },
});

async function chooseRange(git: Git, task: TaskRecord, wantsWork: boolean): Promise<Delta | undefined> {
  const isCommitted = task.commit !== undefined && !task.isReopened && !wantsWork;
  const commit = isCommitted ? task.commit : task.work?.commit;
  if (commit === undefined) return undefined;
  const found = await git.attempt(["show", "--no-patch", "--no-show-signature", "--format=%T %P", commit]);
  if (found.exitCode !== 0)
    throw new InputError({
      message: `Git no longer has commit ${commit} of task ${task.id}.`,
      fix: "Its transcript and checks remain; `pawl gc` removes the work of old runs.",
    });
  const [tree = "", parent] = found.stdout.trim().split(" ");
  // A repository's first commit has no parent.
  const base = (isCommitted ? parent : task.work?.base) || (await git.line(["mktree"]));
  return { base, commit, tree };
}

function chooseEager(files: ChangedFile[]): ChangedFile[] {
  let left = EAGER_LINES;
  return files.slice(0, EAGER_FILES).filter(({ insertions, deletions }) => {
    const fits = insertions + deletions <= left;
    if (fits) left -= insertions + deletions;
    return fits;
  });
}

async function readShown(
  git: Git,
  { base, tree }: Delta,
  { from, path }: ChangedFile,
): Promise<z.output<typeof fileView>["lines"]> {
  const lines = await readPatch(git, base, tree, from === undefined ? [path] : [from, path]);
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => ({ ...line, text: abridge(line.text, LONGEST_LINE) }));
  if (lines.length === shown.length) return shown;
  const text = `${lines.length - shown.length} more lines. To see all: git diff ${base} ${tree}`;
  return [...shown, { kind: "note", text }];
}
