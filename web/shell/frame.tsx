import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { connection, followJournal } from "../api/live.ts";
import { useStore } from "../api/store.ts";
import { announcement } from "../api/use-action.ts";
import { useQuery } from "../api/use-query.ts";
import { Icon } from "../parts/icon.tsx";
import { choosePage, SECTIONS } from "./pages.tsx";
import { linkTo, route } from "./routes.ts";
import { followShortcuts } from "./shortcuts.ts";
import { ThemeButton } from "./theme.tsx";

const ANNOUNCE_MS = 6000;
const CONNECTION_WORDS = { connecting: "Connecting", live: "Live", lost: "Reconnecting" };

export function Frame(): VNode {
  const parts = useStore(route);
  const link = useStore(connection);
  const main = useRef<HTMLElement>(null);
  useEffect(followJournal, []);
  useEffect(followShortcuts, []);

  // A task's tabs are one page, and so are a window's duties: moving between them keeps the focus and the scroll.
  const page = parts.slice(0, parts[0] === "runs" ? 4 : 2).join("/");
  const shown = useRef(page);
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <div class="frame">
      <header class="sidebar">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <a class="brand" href={linkTo()}>
          <img src="icon.svg" alt="" width="24" height="24" /> Pawl
        </a>
        <Navigation current={parts[0] ?? ""} />
        <div class="sidebar-foot">
          <span class={`connection ${link}`}>{CONNECTION_WORDS[link]}</span>
          <ThemeButton />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {link === "lost" && (
          <p class="notice attention" role="alert">
            <Icon name="attention" /> The server does not answer. This is the last that it said; the page
            reconnects by itself.
          </p>
        )}
        <div class="page" key={page}>
          {choosePage(parts)}
        </div>
        <Announcement />
      </main>
    </div>
  );
}

function Navigation({ current }: { current: string }): VNode {
  const open = useQuery("gate.list").data?.gates.length ?? 0;
  return (
    <nav aria-label="Sections">
      {SECTIONS.map(({ path, label, icon, key }) => (
        <a
          key={path}
          href={linkTo(path)}
          aria-current={path === current ? "page" : undefined}
          title={`g then ${key}`}
        >
          <Icon name={icon} />
          <span>{label}</span>
          {path === "gates" && open > 0 && <span class="count attention">{open}</span>}
        </a>
      ))}
    </nav>
  );
}

function Announcement(): VNode {
  const text = useStore(announcement);
  useEffect(() => {
    const timer = setTimeout(() => announcement.set(""), ANNOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="announcement" role="status">
      {text}
    </div>
  );
}
