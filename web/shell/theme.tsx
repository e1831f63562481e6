import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";

const THEME_KEY = "pawl.theme";
const NEXT = { system: "light", light: "dark", dark: "system" } as const;

type Theme = keyof typeof NEXT;

export function readTheme(): Theme {
  const stored = localStorage.getItem(THEME_KEY);
  return stored === "light" || stored === "dark" ? stored : "system";
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton(): VNode {
  const [theme, setTheme] = useState(readTheme);
  function change(): void {
    localStorage.setItem(THEME_KEY, NEXT[theme]);
    applyTheme(NEXT[theme]);
    setTheme(NEXT[theme]);
  }
  const label = `Theme: ${theme}. Switch to ${NEXT[theme]}`;
  return (
    <button type="button" class="quiet" onClick={change} aria-label={label} title={label}>
      <Icon name={theme} />
    </button>
  );
}
