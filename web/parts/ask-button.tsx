import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { Failure } from "./states.tsx";

export interface Question {
  label: string;
  title: string;
  explanation: string;
  /** The words on the button that does it. */
  confirm: string;
  field?: { label: string; isRequired: boolean };
  isDangerous?: boolean;
  /** Returns what to announce. */
  act(text: string | undefined): Promise<string>;
}

/** A button that says what it will do, and does it once that is confirmed. */
export function AskButton({ question }: { question: Question }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {question.label}
      </button>
      {isOpen && <Dialog question={question} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({ question, onClose }: { question: Question; onClose(): void }): VNode {
  const { title, explanation, confirm, field, isDangerous, act } = question;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [text, setText] = useState("");
  const { isBusy, error, perform } = useAction();
  useEffect(() => dialog.current?.showModal(), []);

  function submit(event: Event): void {
    event.preventDefault();
    void perform(async () => {
      const outcome = await act(text.trim() === "" ? undefined : text);
      dialog.current?.close();
      return outcome;
    });
  }
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby={titleId}>
      <form class="stack" onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        <p class="muted">{explanation}</p>
        {field && (
          <label class="field">
            {field.label}
            <textarea
              rows={4}
              required={field.isRequired}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </label>
        )}
        {error !== undefined && <Failure error={error} />}
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            Go back
          </button>
          <button type="submit" class={isDangerous ? "danger" : "primary"} disabled={isBusy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
