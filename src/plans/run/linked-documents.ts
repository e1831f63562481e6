import { readdirSync, type Stats, statSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";

const KINDS = {
  prose: [".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"],
  attachment: [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf"],
  data: [".json", ".yaml", ".yml", ".csv", ".html", ".sql", ".graphql", ".proto"],
};

const LARGEST_DOCUMENT_BYTES = 5 * 1024 * 1024;
const MOST_ENTRIES_IN_FOLDER = 2000;

export function isKind(file: string, kind: keyof typeof KINDS): boolean {
  return KINDS[kind].includes(extname(file).toLowerCase());
}

/** The documents that a link leads to: one file, or those in a folder. It starts at the plan, or else at the root. */
export function findLinked(root: string, planFile: string, link: string): string[] {
  const candidates = [resolve(dirname(planFile), link), resolve(root, link.replace(/^\//, ""))];
  const place = candidates.find((each) => statOf(each) !== undefined);
  // A link to the repository itself, or to a folder that holds it, names no document.
  if (place === undefined || join(root, "/").startsWith(join(place, "/"))) return [];
  return (statOf(place)?.isDirectory() ? listFiles(place) : [place]).filter(isDocument);
}

function isDocument(file: string): boolean {
  if (!isKind(file, "prose") && !isKind(file, "attachment") && !isKind(file, "data")) return false;
  const stats = statOf(file);
  return stats?.isFile() === true && stats.size <= LARGEST_DOCUMENT_BYTES;
}

/** Nearest first, so that the limit cuts off only the depths of a large folder. */
function listFiles(top: string): string[] {
  const folders = [top];
  const files: string[] = [];
  for (const folder of folders) {
    if (folders.length + files.length > MOST_ENTRIES_IN_FOLDER) break;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
  }
  return files;
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // A plan may name what does not exist yet, or what is no path at all.
    return undefined;
  }
}
