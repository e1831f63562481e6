import type { VNode } from "preact";
import { Sentence } from "./text.tsx";

/** What a decision rests on. Where it has `##` headings, as an escalation does, each labels its part. */
export function Packet({ text }: { text: string }): VNode {
  const [lead = "", ...rest] = text.split(/^## (.+)\n/m);
  const parts = rest.flatMap((title, index) =>
    index % 2 === 0 ? { title, body: rest[index + 1] ?? "" } : [],
  );
  return (
    <div class="stack">
      {lead.trim() !== "" && <div class="prose packet">{lead.trim()}</div>}
      {parts.length > 0 && (
        <dl class="facts list">
          {parts.map(({ title, body }, index) => (
            <div key={index}>
              <dt>{title}</dt>
              <dd class="stack paragraphs">
                {body
                  .trim()
                  .split(/\n\s*\n/)
                  .map((paragraph, place) => (
                    <p key={place} class="prose">
                      <Sentence text={paragraph.trim()} />
                    </p>
                  ))}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
