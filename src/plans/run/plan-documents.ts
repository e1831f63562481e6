import { readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fenced } from "../../core/markdown.ts";
import { pathsOverlap } from "../../core/paths.ts";
import { listUncommitted } from "../../git/checkouts.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import type { Repository } from "../../git/repository.ts";
import type { Plan } from "../plan.ts";
import { findLinked, isKind } from "./linked-documents.ts";

const LARGEST_QUOTE_BYTES = 256 * 1024;

interface PlanDocuments {
  /** To be laid into agents' workspaces, by path. */
  files: Map<string, Buffer>;
  /** To be added to the prompt: documents that cannot be laid in, because a task may commit to them. */
  quoted: string;
}

/** The plan and the documents that it links, wherever the user's copy differs from what is committed. */
export async function gatherDocuments(
  repository: Repository,
  planFile: string,
  plan: Plan,
): Promise<PlanDocuments> {
  const planPath = pathInRepository(repository, planFile);
  const linked = plan.links.flatMap((link) => findLinked(repository.root, planFile, link));
  const paths = new Set([
    ...(planPath === undefined ? [] : [planPath]),
    ...linked.flatMap((file) => pathInRepository(repository, file) ?? []),
  ]);
  const files = new Map<string, Buffer>();
  // Of the files outside the repository, only the prose that the plan keeps beside or below itself.
  const isBesidePlan = (file: string): boolean =>
    file !== planFile && file.startsWith(`${dirname(planFile)}/`);
  const quoted = linked.filter(
    (file) => pathInRepository(repository, file) === undefined && isBesidePlan(file) && isKind(file, "prose"),
  );

  const named = plan.tasks.flatMap(({ contract }) => contract.files);
  for (const { path, status } of await listUncommitted(repository.root, [...paths])) {
    const file = resolve(repository.root, path);
    const isUntracked = status === "??" || status === "!!";
    // An ignored data file may be a secret that the plan only mentions.
    if (path !== planPath && status === "!!" && isKind(path, "data")) continue;
    if (path === planPath || (isUntracked && !named.some((each) => pathsOverlap(each, path))))
      files.set(path, readFileSync(file));
    else quoted.push(file);
  }

  const quote = (file: string): string =>
    `The user's current ${relative(dirname(planFile), file)}:\n\n${fenced(readFileSync(file, "utf8"))}`;
  return {
    files,
    quoted: [...new Set(quoted)]
      .filter((file) => !isKind(file, "attachment") && statSync(file).size <= LARGEST_QUOTE_BYTES)
      .map(quote)
      .join("\n\n"),
  };
}
