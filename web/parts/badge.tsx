import type { VNode } from "preact";
import { Icon } from "./icon.tsx";

export type Tone = "good" | "bad" | "attention" | "active" | "idle" | "void";

/** How each of Pawl's words looks. A word that is not here, such as a gate's kind, asks for attention. */
const WORDS: Record<Tone, string> = {
  good: "landed verified success passed accepted done met complete completed ready_to_apply healthy change-proved nothing-needed satisfied closed_clean",
  bad: "failed quarantined crashed refused timed-out unrunnable unmet needs_revision runtime_blocked dead failing recovery-required expired open-unexecuted closed_failed",
  active:
    "running verifying integrated active open candidate-proposed pre_start_gate active_start active_mid_due active_mid_satisfied close_due delivered_pending_post_live",
  idle: "pending ready queued idle unchecked finished unproven",
  void: "skipped canceled superseded stopped withdrawn rejected parked paused retired rolled_back waived-for-debt waived-for-phase-transition",
  attention: "",
};

const TONES = new Map(
  Object.entries(WORDS).flatMap(([tone, words]) => words.split(" ").map((word) => [word, tone as Tone])),
);

/** For places too small for an icon. */
export const MARKS: Record<Tone, string> = {
  good: "✓",
  bad: "✕",
  attention: "!",
  active: "•",
  idle: "",
  void: "–",
};

export function toneOf(word: string): Tone {
  return TONES.get(word) ?? "attention";
}

export function spell(word: string): string {
  return word.replace(/[-_]/g, " ");
}

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={tone} />
      {spell(word)}
    </span>
  );
}

/** The icon alone, where the word would crowd a row. */
export function Mark({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): VNode {
  return (
    <span class={`mark ${tone}`} role="img" aria-label={spell(word)} title={spell(word)}>
      <Icon name={tone} />
    </span>
  );
}
