import type { VNode } from "preact";
import type { DiffView } from "../../../src/operations/account/show-diff.ts";
import type { TaskDetailView } from "../../../src/operations/account/show-task.ts";
import type { Input } from "../../api/operations.ts";
import { useQuery } from "../../api/use-query.ts";
import { Disclosure } from "../../parts/disclosure.tsx";
import { Empty, Loaded } from "../../parts/states.tsx";
import { Hash } from "../../parts/text.tsx";

type File = DiffView["files"][number];

const SIGNS = { added: "+", removed: "−", context: "", hunk: "", note: "" };
// These would reorder or hide code on the screen, so that what is approved is not what was seen.
// Emoji and several scripts need the two joiners.
const INVISIBLE = /(?!\p{Join_Control})\p{Format}/gu;

function reveal(text: string): string {
  return text.replace(INVISIBLE, (mark) => `‹U+${mark.codePointAt(0)?.toString(16).toUpperCase()}›`);
}

/** With `tree`: exactly that work, as an approval needs. */
export function Diff({ task, tree }: { task: TaskDetailView; tree?: string }): VNode {
  const input = { run: task.run.id, task: task.id, tree };
  const query = useQuery("task.diff", input, { version: `${task.tree} ${task.commit}` });
  return (
    <>
      {task.report !== undefined && <div class="card padded prose">{task.report}</div>}
      <Loaded query={query}>
        {({ range, files, moreFiles }) => {
          if (range === undefined)
            return <Empty title="No work yet">Pawl takes a snapshot when the agent has finished.</Empty>;
          if (files.length === 0) return <Empty title="It changed no file" />;
          return (
            <div class="stack">
              <p class="meta">
                <span>Files changed: {files.length + moreFiles}</span>
                <span>
                  <Hash id={range.base} /> → <Hash id={range.commit} />
                </span>
                <span>
                  tree <Hash id={range.tree} />
                </span>
                {moreFiles > 0 && <span>the first {files.length} are listed</span>}
              </p>
              {files.map((file) => (
                <FileDiff key={`${range.tree} ${file.path}`} file={file} input={input} />
              ))}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}

function FileDiff({ file, input }: { file: File; input: Input }): VNode {
  const { path, from, change, mode, insertions, deletions } = file;
  const summary = (
    <>
      <code class="grows">{reveal(from === undefined ? path : `${from} → ${path}`)}</code>
      <span class="meta">
        <span>{change}</span>
        {mode && <span>mode {mode}</span>}
        <span>
          <span class="inked good">+{insertions}</span> <span class="inked bad">−{deletions}</span>
        </span>
      </span>
    </>
  );
  return (
    <div class="card">
      <Disclosure summary={summary} startsOpen={file.lines !== undefined}>
        {file.lines ? <Lines file={file} /> : <LateLines input={{ ...input, path }} />}
      </Disclosure>
    </div>
  );
}

function LateLines({ input }: { input: Input }): VNode {
  const query = useQuery("task.diff", input, { version: "" });
  return <Loaded query={query}>{({ files: [file] }) => file && <Lines file={file} />}</Loaded>;
}

function Lines({ file: { lines = [], isBinary } }: { file: File }): VNode {
  if (isBinary) return <p class="padded muted">It is binary, or larger than 2 MB.</p>;
  if (lines.length === 0) return <p class="padded muted">No line changed.</p>;
  return (
    <div class="patch">
      {lines.map(({ kind, text, before, after }, index) => (
        <div key={index} class={`line-${kind}`}>
          <span class="wide">{before}</span>
          <span>{after}</span>
          <span>{SIGNS[kind]}</span>
          <div>{reveal(text)}</div>
        </div>
      ))}
    </div>
  );
}
