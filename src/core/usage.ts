/** What an agent spent. An absent field is unknown, which is not zero. */
export interface Usage {
  costUsd?: number;
  /** All input, cached or not. */
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
}

const FIELDS = ["costUsd", "inputTokens", "cachedTokens", "outputTokens"] as const;

/** Sums what is known. A field stays unknown only when both sides lack it. */
export function addUsage(left: Usage, right: Usage): Usage {
  const sum: Usage = {};
  for (const field of FIELDS) {
    if (left[field] === undefined && right[field] === undefined) continue;
    sum[field] = (left[field] ?? 0) + (right[field] ?? 0);
  }
  return sum;
}

/** What a running total has grown by. */
export function usageSince(total: Usage, earlier: Usage): Usage {
  const growth: Usage = {};
  for (const field of FIELDS) {
    const now = total[field];
    if (now !== undefined) growth[field] = Math.max(0, now - (earlier[field] ?? 0));
  }
  return growth;
}

export function formatUsd(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;
}

/** Empty when no agent was invoked. */
export function describeCost({ costUsd, unpriced }: { costUsd: number | null; unpriced: number }): string {
  if (costUsd === null) return unpriced > 0 ? "unknown" : "";
  return `${formatUsd(costUsd)}${unpriced > 0 ? " + unknown" : ""}`;
}
