import { readFileSync, writeFileSync } from "node:fs";
import type { Git } from "../../git/git.ts";
import type { Delta } from "./review-store.ts";
import { withScratchFile } from "./scratch.ts";

const TASK_LINE = /^Pawl-Task: (\S+)\r?\n/;

/** Git's output as bytes, by way of a file. Through a pipe it would be decoded as UTF-8. */
export function diffAsBytes(git: Git, options: string[], from: string, to: string): Promise<Buffer> {
  return withScratchFile(async (file) => {
    await git.text(["diff-tree", "-r", "--ignore-submodules=none", `--output=${file}`, ...options, from, to]);
    return readFileSync(file);
  });
}

/** A patch that `git apply` takes too, which passes over the lines before the first diff. */
export async function makePatch(git: Git, task: string, { base, tree }: Delta): Promise<Buffer> {
  const diff = await diffAsBytes(git, ["--binary", "--full-index", "-M"], base, tree);
  return Buffer.concat([Buffer.from(`Pawl-Task: ${task}\nPawl-Base: ${base}\nPawl-Tree: ${tree}\n\n`), diff]);
}

/** The task that a patch claims to be of. */
export function readTaskOfPatch(patch: Buffer): string | undefined {
  return TASK_LINE.exec(patch.toString("latin1", 0, 200))?.[1];
}

type Patched = { tree: string } | { complaint: string };

/** The tree that a patch makes of a commit's. No checkout and no index of the user's is touched. */
export function patchTree(git: Git, commit: string, patch: Buffer): Promise<Patched> {
  return withScratchFile(async (file) => {
    const env = { GIT_INDEX_FILE: `${file}.index` };
    writeFileSync(file, patch);
    // Whatever the user's settings say of whitespace, the patch goes in as it is.
    const exact = ["--cached", "--allow-empty", "--whitespace=nowarn", "--no-ignore-whitespace"];
    for (const args of [
      ["read-tree", commit],
      ["apply", ...exact, file],
    ]) {
      const { exitCode, stderr } = await git.attempt(args, { env });
      if (exitCode !== 0)
        return {
          complaint: stderr
            .replace(/^(error|fatal): /gm, "")
            .trim()
            .replaceAll("\n", "; "),
        };
    }
    return { tree: await git.line(["write-tree"], { env }) };
  });
}

/** Why the patch does not lead from the recorded base to exactly the recorded tree, if it does not. */
export async function findMismatch(
  git: Git,
  patch: Buffer,
  { base, tree }: Delta,
): Promise<string | undefined> {
  const patched = await patchTree(git, base, patch);
  if ("complaint" in patched) return `it does not apply to its own base (${patched.complaint})`;
  return patched.tree === tree ? undefined : "it no longer gives the tree that was recorded";
}
