import type { VNode } from "preact";
import { DAY, HOUR, MINUTE } from "../../src/core/duration.ts";

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const formatAmount = compact.format;

/** With no more of the date than it takes. */
export function formatTime(at: number): string {
  if (new Date(at).toDateString() === new Date().toDateString()) return clock.format(at);
  // Further away, a weekday could be last week's or the next's.
  return (Math.abs(at - Date.now()) < 3 * DAY ? weekday : calendar).format(at);
}

function formatDistance(at: number): string {
  const distance = at - Date.now();
  const size = Math.abs(distance);
  if (size < MINUTE) return distance > 0 ? "within a minute" : "just now";
  if (size < HOUR) return relative.format(Math.round(distance / MINUTE), "minute");
  if (size < 2 * DAY) return relative.format(Math.round(distance / HOUR), "hour");
  return relative.format(Math.round(distance / DAY), "day");
}

export function When({ at }: { at: number | string | undefined }): VNode | null {
  if (at === undefined) return null;
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={calendar.format(date)}>
      {formatDistance(date.getTime())}
    </time>
  );
}

/** A commit or a tree. */
export function Hash({ id }: { id: string }): VNode {
  return (
    <code class="hash" title={id}>
      {id.slice(0, 8)}
    </code>
  );
}

/** One of Pawl's own sentences, with its `commands` set as code. It makes only text nodes. */
export function Sentence({ text }: { text: string }): VNode {
  const pieces = text.split(/`([^`\n]+)`/);
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>;
}

/** Some of Pawl's advice ends in a bare command, which is set as code too. */
export function NextStep({ text }: { text: string }): VNode {
  return (
    <>
      <strong>Next:</strong> <Sentence text={text.replace(/(?<=^|: )pawl [^`]*$/, "`$&`")} />
    </>
  );
}

/** An address from a tracker is outside text, and only a web address may become a link. */
export function OutsideLink({ url, label }: { url: string | undefined; label: string }): VNode {
  if (url === undefined || !/^https?:\/\//.test(url)) return <span>{label}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

export function Codes({ items }: { items: string[] }): VNode {
  return (
    <ul class="codes">
      {items.map((item) => (
        <li key={item}>
          <code>{item}</code>
        </li>
      ))}
    </ul>
  );
}
