import { SECTIONS } from "./pages.tsx";
import { linkTo } from "./routes.ts";

const CHORD_MS = 1500;

/** `g` and then a section's key goes to that section. Returns how to stop listening. */
export function followShortcuts(): () => void {
  let armedUntil = 0;
  function onKey({ key, target, ctrlKey, metaKey, altKey, timeStamp }: KeyboardEvent): void {
    const isTyping = target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
    if (isTyping || ctrlKey || metaKey || altKey) return;
    const section = timeStamp < armedUntil ? SECTIONS.find((each) => each.key === key) : undefined;
    armedUntil = key === "g" && section === undefined ? timeStamp + CHORD_MS : 0;
    if (section !== undefined) location.hash = linkTo(section.path);
  }
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
