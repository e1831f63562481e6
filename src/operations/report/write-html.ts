import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { formatDuration } from "../../core/duration.ts";
import type { TimelineView } from "../views/attempt-view.ts";
import { type Block, splitAtCode } from "./document.ts";

/** Every value that goes into one of these is escaped. */
type Markup = ReturnType<typeof html>;

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: light-dark(#e2e0da, #31353a); }
body { max-width: 62rem; margin: 2.5rem auto; padding: 0 1rem; overflow-wrap: anywhere;
  color: light-dark(#1e2124, #e7e8ea); background: light-dark(#fbfaf8, #15171a); }
h1 { font-size: 1.6rem; } h2 { font-size: 1.2rem; margin-top: 2.5rem; } h3 { font-size: 1rem; margin-top: 2rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1.25rem; } dd { margin: 0; }
dt, th, figcaption { color: light-dark(#5c6168, #a2a7ae); font-weight: 500; }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; font-size: .9rem; overflow-wrap: break-word; }
th, td { text-align: left; vertical-align: top; padding: .35rem .75rem .35rem 0; border-bottom: 1px solid var(--line); }
code { font-size: .85em; }
@media (width < 40rem) { table { display: block; overflow-x: auto; } }
pre { white-space: pre-wrap; font-size: .8rem; padding: .75rem; border: 1px solid var(--line); border-radius: 6px; }
figure { margin: 0; } figcaption { font-size: .85rem; } text { font-size: 12px; fill: currentColor; }
rect { fill: light-dark(#dcdad4, #3a3f45); stroke: light-dark(#fbfaf8, #15171a); }
.accepted { fill: light-dark(#bfe3cb, #1f5034); } .failed { fill: light-dark(#f6c9c4, #6b2b27); }
.waiting { fill: light-dark(#f5dfa6, #5d4714); } .running { fill: light-dark(#c5daf7, #24436e); }
`;

const ROW = 30;
const MARKS: Record<string, string> = { accepted: "✓", failed: "✕", waiting: "?" };

/** One file that loads nothing and runs nothing, which its own policy enforces. */
export function writeHtml(title: string, blocks: Block[]): string {
  const digest = createHash("sha256").update(STYLE).digest("base64");
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE)}</style>
<main>
${blocks.map((block) => html`${writeBlock(block)}\n`)}</main>
</html>
`);
}

function writeBlock(block: Block): Markup {
  switch (block.kind) {
    case "heading":
      return html`<h${block.level}>${block.text}</h${block.level}>`;
    case "paragraph":
      return html`<p>${writeText(block.text)}</p>`;
    case "facts":
      return html`<dl>${block.rows.map(([label, value]) => html`<dt>${label}</dt><dd>${writeText(value)}</dd>`)}</dl>`;
    case "table": {
      const rows = block.rows.map(
        (row) => html`<tr>${row.map((cell) => html`<td>${writeText(cell)}</td>`)}</tr>\n`,
      );
      return html`<table><tr>${block.head.map((cell) => html`<th>${cell}</th>`)}</tr>\n${rows}</table>`;
    }
    case "output":
      return html`<pre>${block.text}</pre>`;
    case "timeline":
      return writeTimeline(block.timeline);
  }
}

function writeText(text: string): (Markup | string)[] {
  return splitAtCode(text).map((piece, index) => (index % 2 === 1 ? html`<code>${piece}</code>` : piece));
}

function writeTimeline({ attempts, slots, from, to, pauses }: TimelineView): Markup {
  const bars = attempts.map(({ task, action, result, slot, left, width }) => {
    const box = html`x="${left * 100}%" y="${(slot - 1) * ROW}" width="${width * 100}%" height="${ROW - 4}"`;
    return html`<svg ${box}><title>Task ${task}, ${action}: ${result}</title>
<rect class="${result}" width="100%" height="100%" rx="4"/><text x="6" y="17">${MARKS[result]} ${task}</text></svg>`;
  });
  const note = pauses.length === 0 ? "" : " Long pauses are shortened.";
  return html`<figure><svg role="img" aria-label="Attempts by slot" width="100%" height="${slots * ROW}">${bars}</svg>
<figcaption>One row a slot, over ${formatDuration(to - from)}. ✓ accepted, ✕ failed, ? waiting.${note}</figcaption></figure>`;
}
