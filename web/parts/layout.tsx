import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";

interface HeadingProps {
  title: string;
  /** The pages above this one: a label and a link each. */
  trail?: [string, string][];
  badge?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Heading({ title, trail = [], badge, actions, children }: HeadingProps): VNode {
  useEffect(() => {
    document.title = `${title} · Pawl`;
  }, [title]);
  return (
    <div class="heading">
      {trail.length > 0 && (
        <nav class="trail" aria-label="Breadcrumb">
          {trail.map(([label, href]) => (
            <a key={href} href={href}>
              {label}
            </a>
          ))}
        </nav>
      )}
      <div class="heading-line">
        <h1>{title}</h1>
        {badge}
      </div>
      {children && <p class="lede">{children}</p>}
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, count, aside, children }: SectionProps): VNode {
  return (
    <section class="section">
      <div class="section-head">
        <h2>{title}</h2>
        {count !== undefined && count > 0 && <span class="count">{count}</span>}
        {aside && <div class="aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** Labelled values. One that is empty is left out. */
export function Facts({
  facts,
  look,
}: {
  facts: Record<string, ComponentChildren>;
  look: "strip" | "list";
}): VNode {
  return (
    <dl class={`facts ${look}`}>
      {Object.entries(facts).map(
        ([label, value]) =>
          (value || value === 0) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

interface RowProps {
  lead?: ComponentChildren;
  title: string;
  href?: string;
  /** Beside the title, so that what follows has the whole width. */
  badge?: ComponentChildren;
  side?: ComponentChildren;
  children?: ComponentChildren;
}

/** One item of a `ul.rows`. */
export function Row({ lead, title, href, badge, side, children }: RowProps): VNode {
  return (
    <li class="row">
      {lead}
      <div class="row-body">
        <div class="row-head">
          <div class="row-title">{href === undefined ? title : <a href={href}>{title}</a>}</div>
          {badge}
        </div>
        {children}
      </div>
      {side && <div class="row-side">{side}</div>}
    </li>
  );
}

/** A part that scrolls by itself, which the keyboard must be able to reach. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll only what has the focus.
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
