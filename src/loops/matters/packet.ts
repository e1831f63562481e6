import { indent } from "../../core/text.ts";
import type { Breakage } from "../body.ts";
import { describeBody, type Loop, stateOf } from "../loop.ts";
import type { Runbook } from "../runbook/read-runbook.ts";

interface PacketFacts {
  loop: Loop;
  tick: number;
  runbook: Runbook;
  breakage: Breakage;
  /** Set when the packet goes to the gate inbox. */
  gate?: string;
  /** What became of the last item for this cause. */
  history?: string;
}

/** The six fields of a decision-ready packet, for a reader who does not read code. */
export function composePacket({ loop, tick, runbook, breakage, gate, history }: PacketFacts): string {
  const { name } = loop;
  const intent = runbook.sections.find(({ title }) => title === "Intent")?.text;
  // With no schedule, closing the item would start nothing.
  const isScheduled = stateOf(loop) === "scheduled";
  const byHand = `run \`pawl loop run ${name}\``;
  const outlook = isScheduled
    ? describeRetries(runbook, breakage)
    : "It is not on its schedule, so it does not try again by itself.";
  const restore = gate === undefined ? "close this item" : `run \`pawl gate answer ${gate} retry\``;
  const pause = gate === undefined ? `pawl loop pause ${name}` : `pawl gate answer ${gate} pause`;
  const fields = {
    "Current state": `The loop ${name}, which runs ${describeBody(loop.body)}, cannot finish its work. ${breakage.what}.`,
    "Work already attempted": [breakage.attempted, history].filter(Boolean).join(" "),
    Evidence: [
      `Tick ${tick}, in \`pawl loop history ${name}\`.`,
      // Indented, so that a program's output is shown as it is, and is never read as Markdown.
      ...breakage.evidence.filter((each) => each.trim() !== "").map((each) => indent(each)),
    ].join("\n\n"),
    "Risk of inaction": [
      `From now on, its work is not being done. ${outlook}`,
      intent && `Its purpose: ${intent}`,
    ]
      .filter(Boolean)
      .join("\n\n"),
    "Smallest unresolved choice": [
      "Should the loop be restored, or paused?",
      "",
      `- Restore: ${breakage.fix} The loop then carries on.`,
      "- Pause: the loop runs no more until someone resumes it.",
    ].join("\n"),
    "How to answer": `Once it is restored, ${isScheduled ? restore : byHand}. To pause, run \`${pause}\`.`,
  };
  return Object.entries(fields)
    .map(([title, text]) => `## ${title}\n\n${text}`)
    .join("\n\n");
}

function describeRetries({ values: { holdAfter } }: Runbook, { isTracker }: Breakage): string {
  return holdAfter === "never" || isTracker
    ? "It tries again at every slot, and fails for as long as the cause remains."
    : `It tries again at each slot. After ${holdAfter} failures in a row it stops trying until you answer.`;
}
