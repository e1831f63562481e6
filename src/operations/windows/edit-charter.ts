import { realpathSync, writeFileSync } from "node:fs";
import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { Git } from "../../git/git.ts";
import { createFile } from "../../process/files.ts";
import { charterTemplate } from "../../windows/charter/charter-template.ts";
import { fixCharter, type Mending } from "../../windows/charter/fix-charter.ts";
import { nameFrom } from "../../windows/charter/source-text.ts";
import { surveySurroundings } from "../../windows/charter/surroundings.ts";
import { defineOperation } from "../operation.ts";
import { fixKind, problemView, viewProblem } from "../views/charter-view.ts";
import { charterInput, pathInput, requestCharter } from "./charter-request.ts";

export const initCharter = defineOperation({
  name: "window.init",
  summary: "Write a first charter that fits the repository.",
  authority: "caller",
  input: z.object({ charter: pathInput.default("charter.md"), plan: pathInput.optional() }),
  output: z.object({ file: z.string() }),
  async run(input, session) {
    const { file, root, plan } = requestCharter(session, input);
    const surroundings = await surveySurroundings(root);
    const usual = surroundings.paths.find((path) => path.toLowerCase() === "plan.md");
    const text = charterTemplate(surroundings, plan === undefined ? usual : nameFrom(root, plan));
    createFile(file, text, { file: input.charter, fix: "Edit it, or name another file." });
    return { file };
  },
});

const fixInput = charterInput.extend({
  prefer: fixKind.optional(),
  line: z.array(z.coerce.number().int().positive()).optional(),
});

const fixView = z.object({
  patch: z.string(),
  applied: z.array(z.object({ file: z.string(), line: z.int(), code: z.string(), kind: fixKind })),
  /** Those that remain after the patch. */
  problems: z.array(problemView),
  written: z.boolean(),
});
export type FixView = z.output<typeof fixView>;

export const proposeFixes = defineOperation({
  name: "window.fix",
  summary: "Make a patch that fixes a charter's problems, without applying it.",
  authority: "anyone",
  readOnly: true,
  input: fixInput,
  output: fixView,
  async run(input, session) {
    return (await mend(input, session)).view;
  },
});

// The operator's, since a fix can turn a duty into a remark.
export const writeFixes = defineOperation({
  name: "window.fix.write",
  summary: "Fix a charter's problems in its files.",
  authority: "operator",
  input: fixInput,
  output: fixView,
  async run(input, session) {
    const { view, texts } = await mend(input, session);
    for (const [path, text] of texts) writeFileSync(path, text);
    return { ...view, written: texts.size > 0 };
  },
});

async function mend(
  input: z.output<typeof fixInput>,
  session: Session,
): Promise<Pick<Mending, "texts"> & { view: FixView }> {
  const request = requestCharter(session, input);
  const { applied, texts, compilation } = await fixCharter(
    request,
    { prefer: input.prefer, lines: input.line },
    Date.now(),
  );
  const patches = await Promise.all([...texts].map(([path, text]) => makePatch(request.root, path, text)));
  const view: FixView = {
    patch: patches.join(""),
    applied: applied.map(({ problem: { span, code }, fix }) => ({
      file: span.file,
      line: span.line,
      code,
      kind: fix.kind,
    })),
    problems: compilation.problems.map(viewProblem),
    written: false,
  };
  return { view, texts };
}

async function makePatch(root: string, path: string, text: string): Promise<string> {
  const args = [
    "diff",
    "--no-index",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--text",
    "--",
    realpathSync(path),
    "-",
  ];
  const { stdout } = await new Git(root).attempt(args, { input: text });
  const name = nameFrom(root, path);
  return `--- a/${name}\n+++ b/${name}\n${stdout.slice(stdout.indexOf("\n@@") + 1)}`;
}
