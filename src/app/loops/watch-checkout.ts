import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FOLDER } from "../../config/places.ts";
import { Git } from "../../git/git.ts";

interface CheckoutChange {
  /** The checkout as it now stands, with the files that are kept. */
  tree: string;
  paths: string[];
}

/**
 * Notes how the checkout stands, and gives a way to ask what has changed since. It works through an index of its
 * own in `folder`, so the user's is untouched. Only a check needs a tree of `all` files. Otherwise untracked ones count
 * when they come or go: they may be too large or private for git, and one that grows is often another program's log.
 */
export async function watchCheckout(
  root: string,
  folder: string,
  kept: "all" | "tracked",
): Promise<() => Promise<CheckoutChange>> {
  const git = new Git(root);
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  const usersIndex = await git.line(["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  mkdirSync(folder, { recursive: true });

  async function snapshot(): Promise<{ tree: string; untracked: Set<string> }> {
    try {
      // A copy knows which files are unchanged, as long as it seems no newer than the original.
      if (existsSync(usersIndex)) cpSync(usersIndex, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      await git.text(["add", kept === "all" ? "--all" : "--update"], { env });
      const untracked = new Set(await listPaths(["ls-files", "-z", "--others", "--exclude-standard"]));
      return { tree: await git.line(["write-tree"], { env }), untracked };
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  async function listPaths(args: string[]): Promise<string[]> {
    const paths = (await git.text(args, { env })).split("\0");
    // Adding another loop meanwhile writes a runbook, which is no work of this one's.
    return paths.filter((path) => path !== "" && !path.startsWith(`${CONFIG_FOLDER}/`));
  }

  const before = await snapshot();
  return async () => {
    const { tree, untracked } = await snapshot();
    const inTree = await listPaths(["diff-tree", "-r", "-z", "--name-only", before.tree, tree]);
    const cameOrWent = [...before.untracked, ...untracked].filter(
      (path) => before.untracked.has(path) !== untracked.has(path),
    );
    return { tree, paths: [...new Set([...inTree, ...cameOrWent])] };
  };
}
