import * as z from "zod";
import { printable } from "../../core/text.ts";
import { findRun, listTasks } from "../../engine/store/run-queries.ts";
import { viewRunDetail } from "../account/show-run.ts";
import { viewTaskDetail } from "../account/show-task.ts";
import { defineOperation } from "../operation.ts";
import { composeReport } from "./compose-report.ts";
import { writeMarkdown } from "./write-markdown.ts";

export const reportRun = defineOperation({
  name: "report",
  summary: "Write the account of a run as Markdown, or as one self-contained HTML file.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ run: z.string().optional(), format: z.enum(["markdown", "html"]).default("markdown") }),
  output: z.object({ run: z.string(), format: z.string(), text: z.string() }),
  async run({ run: name, format }, session) {
    const { journal } = session;
    const { run, tasks } = journal.snapshot(() => {
      const record = findRun(journal, name);
      const begun = listTasks(journal, record.id).filter(({ state }) => state !== "pending");
      return {
        run: viewRunDetail(session, record),
        tasks: begun.map((task) => viewTaskDetail(session, record, task)),
      };
    });
    const blocks = composeReport(run, tasks);
    const text =
      format === "html"
        ? (await import("./write-html.ts")).writeHtml(run.title, blocks)
        : writeMarkdown(blocks);
    return { run: run.id, format, text: printable(text) };
  },
});
