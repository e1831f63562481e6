import { SECTIONS } from "./pages.tsx";
import { linkTo } from "./routes.ts";

/** `g` and then a section's key goes to that section. Returns how to stop listening. */
export function followShortcuts(): () => void {
  let isArmed = false;
  function onKey({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
    const isTyping = target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
    if (isTyping || ctrlKey || metaKey || altKey) return;
    const section = isArmed ? SECTIONS.find((each) => each.key === key) : undefined;
    isArmed = key === "g" && section === undefined;
    if (section !== undefined) location.hash = linkTo(section.path);
  }
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
