import * as z from "zod";
import { guardAction } from "../../app/windows/guard-action.ts";
import { readMode } from "../../windows/enforcement/enforce.ts";
import { advance } from "../../windows/ledger/advance.ts";
import { WINDOW_STATES } from "../../windows/ledger/window.ts";
import { observeWindow } from "../../windows/observe/observe-window.ts";
import { findWindow, listWindows } from "../../windows/store/window-queries.ts";
import { defineOperation } from "../operation.ts";
import { viewWindow, viewWindowSummary } from "../views/view-window.ts";
import { objectionView, windowSummaryView, windowView } from "../views/window-view.ts";
import { refuseStranger, showWindow, useWindow } from "./use-window.ts";
import { callerInput, guardInput, windowInput } from "./window-inputs.ts";

const MOST_LISTED = 100;

export const windowStatus = defineOperation({
  name: "window.status",
  summary: "Show a window: its state, and each duty instance with its proofs looked up again.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: windowView,
  run: async (input, session) => showWindow(await useWindow(session, input)),
});

export const windowEvaluate = defineOperation({
  name: "window.evaluate",
  summary:
    "Evaluate a window's proofs and executors, and say where a tick would take it. It changes nothing.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: windowView.extend({ wouldMoveTo: z.enum(WINDOW_STATES) }),
  async run(input, session) {
    const site = await useWindow(session, input);
    const evaluation = await observeWindow(site);
    const step = advance(evaluation, readMode(site, site.now()) === "enforced");
    return { ...viewWindow(site, evaluation), wouldMoveTo: step.evaluation.window.state };
  },
});

export const windowList = defineOperation({
  name: "window.list",
  summary: "List the repository's windows, newest first.",
  authority: "anyone",
  readOnly: true,
  input: callerInput,
  output: z.object({ windows: z.array(windowSummaryView) }),
  async run(input, session) {
    await refuseStranger(session, input);
    const { journal, place } = session;
    const windows = listWindows(journal, MOST_LISTED).map(({ id }) => findWindow(journal, id));
    return { windows: windows.map((window) => viewWindowSummary(window, place.root)) };
  },
});

export const windowGuard = defineOperation({
  name: "window.guard",
  summary: "Ask whether the open windows allow new scope, an outbound send or a claim of completion.",
  authority: "anyone",
  input: guardInput,
  output: z.object({ mode: windowView.shape.mode, blocks: z.boolean(), objections: z.array(objectionView) }),
  async run(input, session) {
    await refuseStranger(session, input);
    return guardAction(session, input.action);
  },
});
