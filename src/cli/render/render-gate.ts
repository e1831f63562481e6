import { indent, oneLine } from "../../core/text.ts";
import { describeAnswer, spellOption } from "../../gates/gate.ts";
import type { GateView } from "../../operations/gates.ts";
import { table } from "./table.ts";

export function renderGates(gates: GateView[]): string {
  if (gates.length === 0) return "Nothing waits for you.";
  const rows = gates.map(({ id, state, owner, kind, question }) => [
    id,
    state,
    owner,
    kind,
    oneLine(question),
  ]);
  return table([["GATE", "STATE", "RUN", "KIND", "QUESTION"], ...rows]);
}

export function renderGate({
  id,
  kind,
  state,
  owner,
  question,
  detail,
  fix,
  options,
  answer,
}: GateView): string {
  const choices = options.map((option) => [`pawl gate answer ${id} ${spellOption(option)}`, option.effect]);
  const parts = [
    `Gate ${id} (${kind}, ${state}) of run ${owner}`,
    question,
    detail?.trim() && indent(detail),
    fix && `Fix: ${fix}`,
    state === "open" && table(choices),
    answer && `Answer: ${describeAnswer(answer)}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}
