import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GateView } from "../../../src/operations/gates.ts";
import { call } from "../../api/client.ts";
import { useAction } from "../../api/use-action.ts";
import { spell } from "../../parts/badge.tsx";
import { Failure } from "../../parts/states.tsx";
import { retry } from "../../parts/steering.tsx";

type Option = GateView["options"][number];

export function AnswerForm({ gate, needsResuming }: { gate: GateView; needsResuming: boolean }): VNode {
  // Only an option that needs words is chosen beforehand, so that no stray key gives authority.
  const [choice, setChoice] = useState(gate.options.find((each) => each.takesText || each.takesSecret)?.name);
  const [text, setText] = useState("");
  const [wantsSecret, setWantsSecret] = useState(false);
  const [resumes, setResumes] = useState(true);
  const { isBusy, error, perform } = useAction();
  const option = gate.options.find(({ name }) => name === choice);
  const secret = option?.takesSecret === true && (wantsSecret || !option.takesText);

  function submit(event: Event): void {
    event.preventDefault();
    if (option === undefined) return;
    void perform(async () => {
      await call("gate.answer", { id: gate.id, answer: spellAnswer(option, text), secret });
      if (!needsResuming || !resumes) return "Answered.";
      // This form is gone by now, so a refusal has to be announced.
      return retry({ run: gate.owner }).then(
        (outcome) => `Answered. ${outcome}`,
        (refusal: Error) => `Answered, but the run did not start: ${refusal.message}`,
      );
    });
  }
  function choose(name: string): void {
    setChoice(name);
    // Words for one option, above all a secret, never go with another.
    setText("");
  }
  const typed = {
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => setText(event.currentTarget.value),
  };
  return (
    <form class="stack" onSubmit={submit}>
      <fieldset class="options" aria-label="Your answer">
        {gate.options.map(({ name, effect }) => (
          <label key={name}>
            <input
              type="radio"
              name="option"
              required
              checked={name === choice}
              onChange={() => choose(name)}
            />
            <span>
              <strong>{spell(name)}</strong> <span class="muted">{effect}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {secret && (
        <label class="field">
          Secret
          <input type="password" autoComplete="off" required {...typed} />
        </label>
      )}
      {!secret && (option?.takesText || option?.note) && (
        <label class="field">
          {option.takesText ? "Your words" : `Note (${option.note})`}
          <textarea rows={3} required={option.note !== "optional"} {...typed} />
        </label>
      )}
      {option?.takesText && option.takesSecret && (
        <label class="inline">
          <input type="checkbox" checked={wantsSecret} onChange={() => setWantsSecret(!wantsSecret)} />
          It is a secret; keep it out of the journal
        </label>
      )}
      {needsResuming && (
        <label class="inline">
          <input type="checkbox" checked={resumes} onChange={() => setResumes(!resumes)} />
          Then let the work carry on
        </label>
      )}
      {error !== undefined && <Failure error={error} />}
      <button type="submit" class="primary" disabled={isBusy}>
        Send answer
      </button>
    </form>
  );
}

/** As it would follow `pawl gate answer ID`. */
function spellAnswer({ name, takesText, takesSecret }: Option, text: string): string {
  return takesText || takesSecret ? text : `${name} ${text}`;
}
