import type { Project } from "../../support/project.ts";

/** A shell command that writes this as the tick's report. */
export const report = (findings: object) => `echo '${JSON.stringify(findings)}' > "$PAWL_REPORT_FILE"`;

/** The runbook is written first, so `loop add` keeps these values and adds the sections. */
export async function addLoop(project: Project, name: string, flags: string[], frontMatter?: string) {
  if (frontMatter !== undefined)
    project.write({ [`.pawl/runbooks/${name}.md`]: `---\n${frontMatter}\n---\n` });
  const schedule = flags.includes("--every") ? [] : ["--every", "1h"];
  const { code, stderr } = await project.pawl("loop", "add", name, ...schedule, ...flags);
  if (code !== 0) throw new Error(stderr);
  return () => project.json("loop", "run", name);
}
