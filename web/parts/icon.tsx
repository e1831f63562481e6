import type { VNode } from "preact";

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

/** Strokes on a grid of 16. Each tone has a shape of its own, so that no state is told by colour alone. */
const PATHS = {
  good: `${CIRCLE}M5.25 8.25l2 2l3.5-4.25`,
  bad: `${CIRCLE}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  attention: "M8 2l6.5 11.5h-13zM8 6.5v3.25M8 11.5v.1",
  active: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25M8 6.75a1.25 1.25 0 1 0 0 2.5a1.25 1.25 0 0 0 0-2.5",
  idle: CIRCLE,
  void: `${CIRCLE}M5.25 8h5.5`,
  home: "M2.25 7.25L8 2.25l5.75 5v6.5h-4v-4h-3.5v4h-4z",
  gate: "M3.5 14V2.5M3.5 3h9l-2 3l2 3h-9",
  run: "M4.5 2.75v10.5L13 8z",
  queue: "M2.5 4h11M2.5 8h11M2.5 12h6.5",
  project: `${CIRCLE}M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5`,
  loop: "M13.5 8a5.5 5.5 0 1 1-1.9-4.15M12.25 1.25v3.25H9",
  window: `${CIRCLE}M8 4.5V8l2.5 1.5`,
  system: "M2 3h12v8H2zM6 13.75h4",
  light:
    "M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M13 3l-1 1M4 12l-1 1",
  dark: "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7",
  chevron: "M6 3.5L10.5 8L6 12.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
