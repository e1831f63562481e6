import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FOLDER } from "../../config/places.ts";
import { Git } from "../../git/git.ts";

interface CheckoutChange {
  /** The checkout as it now stands. */
  tree: string;
  paths: string[];
}

/**
 * Notes how the checkout stands, and gives a way to ask what has changed since. It works through an index of its
 * own in `folder`, so the user's is untouched.
 */
export async function watchCheckout(
  root: string,
  folder: string,
  files: "all" | "tracked",
): Promise<() => Promise<CheckoutChange>> {
  const git = new Git(root);
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  const usersIndex = await git.line(["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  mkdirSync(folder, { recursive: true });

  async function snapshot(): Promise<string> {
    try {
      // A copy knows which files are unchanged, as long as it seems no newer than the original.
      if (existsSync(usersIndex)) cpSync(usersIndex, env.GIT_INDEX_FILE, { preserveTimestamps: true });
      await git.text(["add", files === "all" ? "--all" : "--update"], { env });
      return await git.line(["write-tree"], { env });
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  const before = await snapshot();
  return async () => {
    const tree = await snapshot();
    if (tree === before) return { tree, paths: [] };
    const listed = await git.text(["diff-tree", "-r", "-z", "--name-only", before, tree]);
    // Adding another loop meanwhile writes a runbook, which is no work of this one's.
    const paths = listed.split("\0").filter((path) => path !== "" && !path.startsWith(`${CONFIG_FOLDER}/`));
    return { tree, paths };
  };
}
