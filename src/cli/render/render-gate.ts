import { indent, oneLine } from "../../core/text.ts";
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
  const choices = options.map(({ name, effect, takesText }) => [
    `pawl gate answer ${id} ${takesText ? '"YOUR ANSWER"' : name}`,
    effect,
  ]);
  const parts = [
    `Gate ${id} (${kind}, ${state}) of run ${owner}`,
    question,
    detail?.trim() && indent(detail),
    fix && `Fix: ${fix}`,
    state === "open" && table(choices),
    answer && `Answer: ${answer.text ?? answer.choice}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}
