import type { ComponentChildren, VNode } from "preact";
import { messageOf } from "../../src/core/errors.ts";
import { Refusal } from "../api/client.ts";
import { connection } from "../api/live.ts";
import type { Query } from "../api/use-query.ts";
import type { Tone } from "./badge.tsx";
import { Icon } from "./icon.tsx";
import { Heading } from "./layout.tsx";
import { Sentence } from "./text.tsx";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={tone} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: unknown }): VNode {
  return (
    <div role="alert">
      <Notice tone="bad">
        <strong>{messageOf(error)}</strong> {error instanceof Refusal && <Sentence text={error.fix ?? ""} />}
      </Notice>
    </div>
  );
}

interface LoadedProps<Data> {
  query: Query<Data>;
  /** For a whole page: its heading until the answer comes. */
  title?: string;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ query: { data, error }, title, children }: LoadedProps<Data>): VNode {
  // The frame already says when the server is away.
  const failure = error !== undefined && (data === undefined || connection.value === "live") && (
    <Failure error={error} />
  );
  if (data !== undefined)
    return (
      <>
        {failure}
        {children(data)}
      </>
    );
  return (
    <>
      {title !== undefined && <Heading title={title} />}
      {failure || <div class="loading" role="progressbar" aria-label="Loading" />}
    </>
  );
}
