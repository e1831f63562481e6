import type { Session } from "../app/session.ts";
import { listMetrics, type Metric } from "../app/upkeep/metrics.ts";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

/** Prometheus's text format. */
export function renderMetrics(session: Session, now: number): string {
  return listMetrics(session, now).flatMap(renderMetric).join("");
}

function renderMetric({ name, type, help, samples }: Metric): string[] {
  const lines = samples.map(({ labels = {}, value }) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escapeLabel(text)}"`);
    return `${name}${pairs.length === 0 ? "" : `{${pairs.join(",")}}`} ${value}\n`;
  });
  return [`# HELP ${name} ${help}\n`, `# TYPE ${name} ${type}\n`, ...lines];
}

function escapeLabel(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
}
