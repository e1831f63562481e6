import { diffCharters } from "../../windows/charter/diff-charters.ts";
import { loadCharter } from "../../windows/charter/load-charter.ts";
import { defineOperation } from "../operation.ts";
import { charterView, viewCharter, viewDiff } from "../views/charter-view.ts";
import { charterInput, pathInput, requestCharter } from "./charter-request.ts";

/** `pawl window explain` shows the same document at more length. */
export const checkCharter = defineOperation({
  name: "window.check",
  summary: "Compile a charter: each duty and what it means, and every problem with a fix to paste.",
  authority: "anyone",
  readOnly: true,
  input: charterInput.extend({ against: pathInput.optional() }),
  output: charterView,
  async run(input, session) {
    const request = requestCharter(session, input);
    const compilation = await loadCharter(request, { startsAt: Date.now() });
    const view = viewCharter(compilation, request.root);
    if (input.against === undefined) return view;

    const earlier = await loadCharter(requestCharter(session, { ...input, charter: input.against }));
    return { ...view, diff: viewDiff(diffCharters(earlier.charter, compilation.charter), request.root) };
  },
});
