import { readFileSync, statSync } from "node:fs";
import { dirname, extname, isAbsolute, relative, resolve } from "node:path";
import { pathsOverlap } from "../../core/paths.ts";
import { fenced } from "../../engine/attempts/prompt-parts.ts";
import { listUncommitted } from "../../git/checkouts.ts";
import type { Repository } from "../../git/repository.ts";
import type { Plan } from "../plan.ts";

const PROSE = [".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"];
const ATTACHMENTS = [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf"];
// An ignored file of these kinds may be a secret that the plan only mentions.
const DATA = [".json", ".yaml", ".yml", ".csv", ".html", ".sql", ".graphql", ".proto"];
const LARGEST_DOCUMENT_BYTES = 5 * 1024 * 1024;

export interface PlanDocuments {
  /** To be laid into agents' workspaces, by path. */
  files: Map<string, Buffer>;
  /** To be added to the prompt: documents that cannot be laid in, because a task may commit to them. */
  quoted: string;
}

/** The path from the repository's root, or undefined for a file outside it. */
export function pathInRepository({ root }: Pick<Repository, "root">, file: string): string | undefined {
  const path = relative(root, file);
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

/** The plan and the documents that it links, wherever the user's copy differs from what is committed. */
export async function gatherDocuments(
  repository: Repository,
  planFile: string,
  plan: Plan,
): Promise<PlanDocuments> {
  const planPath = pathInRepository(repository, planFile);
  const linked = plan.links.flatMap((link) => findLinked(repository, planFile, link) ?? []);
  const paths = new Set([
    ...(planPath === undefined ? [] : [planPath]),
    ...linked.flatMap((file) => pathInRepository(repository, file) ?? []),
  ]);
  const files = new Map<string, Buffer>();
  // Of the files outside the repository, only those that the plan keeps beside itself.
  const quoted = linked.filter(
    (file) => planPath === undefined && dirname(file) === dirname(planFile) && file !== planFile,
  );

  const named = plan.tasks.flatMap(({ contract }) => contract.files);
  for (const { path, status } of await listUncommitted(repository.root, [...paths])) {
    const file = resolve(repository.root, path);
    const isUntracked = status === "??" || status === "!!";
    if (path !== planPath && status === "!!" && DATA.includes(extname(path))) continue;
    if (path === planPath || (isUntracked && !named.some((each) => pathsOverlap(each, path))))
      files.set(path, readFileSync(file));
    else quoted.push(file);
  }

  const quote = (file: string): string =>
    `The user's current ${relative(dirname(planFile), file)}:\n\n${fenced(readFileSync(file, "utf8"))}`;
  return {
    files,
    quoted: [...new Set(quoted)]
      .filter((file) => PROSE.includes(extname(file)))
      .map(quote)
      .join("\n\n"),
  };
}

function findLinked({ root }: Repository, planFile: string, link: string): string | undefined {
  if (![...PROSE, ...ATTACHMENTS, ...DATA].includes(extname(link))) return undefined;
  return [resolve(dirname(planFile), link), resolve(root, link.replace(/^\//, ""))].find((file) => {
    try {
      const stats = statSync(file);
      return stats.isFile() && stats.size <= LARGEST_DOCUMENT_BYTES;
    } catch {
      // A plan may name what does not exist yet, or what is no path at all.
      return false;
    }
  });
}
