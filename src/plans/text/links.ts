import type { Dialect } from "../plan.ts";
import type { Reading } from "../reading.ts";

const LINK = /\]\((?:<([^<>\n]+)>|([^()\s]+))(?: "[^"\n]*")?\)|^ {0,3}\[[^\]\n]+\]: +(\S+)/gm;
const DOCUMENT =
  /`([^`\n]{1,300}\.(?:mdx?|rst|adoc))`|(?<![^\s(@"'*])([\p{L}\d_./-]{1,300}\.(?:mdx?|rst|adoc))(?![\w/])/gu;

/** The documents that each tool writes beside its list of tasks. */
const SIBLINGS: Partial<Record<Dialect, string[]>> = {
  speckit: ["spec.md", "plan.md", "research.md", "data-model.md", "quickstart.md", "contracts"],
  kiro: ["requirements.md", "design.md"],
  openspec: ["proposal.md", "design.md", "specs"],
};

/** The local documents that a plan links, names or implies. They need not exist. */
export function findLinks({ context, tasks, links, dialect }: Reading): string[] {
  const text = [context, ...tasks.map((task) => task.contract.goal)].join("\n");
  const matches = [...text.matchAll(LINK), ...text.matchAll(DOCUMENT)];
  const targets = matches.map((match) =>
    (match[1] ?? match[2] ?? match[3] ?? "").replace(/#.*/, "").replaceAll("%20", " "),
  );
  const local = targets.filter((target) => target !== "" && !/^[a-z][a-z+]*:|^\/\/|[*<>]/i.test(target));
  return [...new Set([...links, ...local, ...(SIBLINGS[dialect] ?? [])])];
}
