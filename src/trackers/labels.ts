/** The lanes that an open item moves through. */
export const LANES = {
  ready: "status:ready",
  claimed: "status:claimed",
  review: "status:review",
  blocked: "status:blocked",
  done: "status:done",
} as const;

export type Lane = keyof typeof LANES;

export const HUMAN_NEEDED = "human-needed";

/** Labels match whatever their letter case or width. */
export function foldLabel(label: string): string {
  return label.normalize("NFKC").trim().toLowerCase();
}

/** What an item loses when it gets this label: nothing, unless the label is a lane. */
export function listOtherLanes(label: string): string[] {
  const lanes: string[] = Object.values(LANES);
  if (!lanes.includes(label)) return [];
  return [...lanes.filter((lane) => lane !== label), ...(label === LANES.blocked ? [] : [HUMAN_NEEDED])];
}
