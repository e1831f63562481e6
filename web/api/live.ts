import { send } from "./client.ts";
import { Store } from "./store.ts";

const RETRY_MS = 1000;
// The server says something every 15 seconds.
const SILENCE_MS = 40_000;

export const connection = new Store<"connecting" | "live" | "lost">("connecting");

/** Set whenever what the pages show may have changed. They then ask again, so no event is interpreted here. */
export const changes = new Store(undefined);

/** Follows the journal until the returned function is called, and reconnects by itself. */
export function followJournal(): () => void {
  let current: AbortController | undefined;

  function restart(): void {
    current?.abort();
    // A browser allows few connections to one server, so a tab in the background gives up its own.
    current = document.hidden ? undefined : new AbortController();
    if (current !== undefined) void keepListening(current.signal);
  }
  document.addEventListener("visibilitychange", restart);
  restart();
  return () => {
    document.removeEventListener("visibilitychange", restart);
    current?.abort();
  };
}

async function keepListening(stopped: AbortSignal): Promise<void> {
  while (!stopped.aborted) {
    // However the stream ends, the remedy is the same.
    await listen(stopped).catch(() => {});
    if (stopped.aborted) return;
    connection.set("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function listen(stopped: AbortSignal): Promise<void> {
  const silent = new AbortController();
  const response = await send("events", { signal: AbortSignal.any([stopped, silent.signal]) });
  const reader = response.body?.getReader();
  connection.set("live");
  for (;;) {
    const watchdog = setTimeout(() => silent.abort(), SILENCE_MS);
    const piece = await reader?.read().finally(() => clearTimeout(watchdog));
    if (piece?.done !== false) return;
    changes.set(undefined);
  }
}
