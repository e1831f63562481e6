import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PageView } from "../../../src/operations/account/read-output.ts";
import { Badge } from "../badge.tsx";
import { Failure } from "../states.tsx";
import { type Pages, type Source, usePages } from "./use-pages.ts";

const POLL_MS = 600;
const NEAR_PX = 900;
const AT_END_PX = 24;
// A follower that is further behind than this skips to the end.
const MOST_BEHIND_BYTES = 512 * 1024;

/** Shows a file a few pages at a time. Scrolling reads on, and at the end it follows a file that grows. */
export function Pager(props: Source & { label: string; opensAtStart?: boolean }): VNode {
  const { pages, size, isGrowing, landing, error, jump, extend } = usePages(props);
  const view = useRef<HTMLElement>(null);
  const isFollowing = useRef(false);
  const landed = useRef(landing);
  const offsets = useRef(new Map<Element, number>());
  const [from, to] = [pages[0]?.from ?? 0, pages.at(-1)?.to ?? 0];

  function readOn(): void {
    if (view.current === null || pages.length === 0) return;
    const { scrollTop, scrollHeight, clientHeight } = view.current;
    const below = scrollHeight - scrollTop - clientHeight;
    if (isFollowing.current && size - to > MOST_BEHIND_BYTES) void jump();
    else if (below < NEAR_PX && to < size) void extend("end");
    else if (scrollTop < NEAR_PX) void extend("start");
  }

  function onScroll({ currentTarget: box }: { currentTarget: HTMLElement }): void {
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < AT_END_PX;
    isFollowing.current = isAtEnd && (isFollowing.current || to === size);
    readOn();
  }

  useEffect(() => void jump(props.opensAtStart ? 0 : undefined), []);

  useEffect(() => {
    if (!isGrowing && error === undefined) return;
    const timer = setInterval(() => to === size && !document.hidden && void extend("end"), POLL_MS);
    return () => clearInterval(timer);
  }, [isGrowing, error, to, size]);

  // What the reader is looking at stays put while pages come and go around it.
  useLayoutEffect(() => {
    const box = view.current;
    if (box === null) return;
    const now = new Map(
      [...box.querySelectorAll<HTMLElement>(".leaf")].map((leaf) => [leaf, leaf.offsetTop]),
    );
    const kept = [...now].find(([leaf]) => offsets.current.has(leaf));
    const shift = kept ? kept[1] - (offsets.current.get(kept[0]) ?? 0) : 0;
    if (shift !== 0) box.scrollTop += shift;
    offsets.current = now;
    if (landing !== landed.current) {
      landed.current = landing;
      isFollowing.current = landing?.side === "end";
      box.scrollTop = 0;
    }
    if (isFollowing.current) box.scrollTop = box.scrollHeight;
    readOn();
  }, [pages]);

  return (
    <div class="pager">
      {error !== undefined && <Failure error={error} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll only what has the focus. */}
      <section ref={view} class="pager-view" aria-label={props.label} tabIndex={0} onScroll={onScroll}>
        {pages.map((page) => (
          <Leaf key={page.from} page={page} />
        ))}
        {pages.length > 0 && size === 0 && (
          <p class="muted">Nothing has been printed{isGrowing && " yet"}.</p>
        )}
      </section>
      <div class="pager-bar">
        {isGrowing && <Badge word="live" tone="active" />}
        {to - from < size && <Position from={to === size ? size : from} size={size} jump={jump} />}
      </div>
    </div>
  );
}

function Position({ from, size, jump }: Pick<Pages, "size" | "jump"> & { from: number }): VNode {
  return (
    <>
      <button type="button" onClick={() => jump(0)}>
        Start
      </button>
      <input
        type="range"
        aria-label="Position"
        max={100}
        value={Math.round((100 * from) / size)}
        onChange={({ currentTarget: { valueAsNumber: percent } }) =>
          jump(percent === 100 ? undefined : Math.floor((size * percent) / 100))
        }
      />
      <button type="button" onClick={() => jump()}>
        End
      </button>
      <span class="meta">{formatBytes(size)}</span>
    </>
  );
}

function Leaf({ page: { entries } }: { page: PageView }): VNode {
  return useMemo(
    () => (
      <div class="leaf">
        {entries.map(({ kind, text }, index) => (
          <div key={index} class={`entry-${kind}`}>
            {text}
          </div>
        ))}
      </div>
    ),
    [entries],
  );
}

function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
