import { useState } from "preact/hooks";
import { changes } from "./live.ts";
import { Store } from "./store.ts";

/** What the last action did, for the page to announce. */
export const announcement = new Store("");

interface Action {
  isBusy: boolean;
  error?: unknown;
  /** `work` returns what to announce. */
  perform(work: () => Promise<string>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "perform">>({ isBusy: false });
  async function perform(work: () => Promise<string>): Promise<void> {
    setState({ isBusy: true });
    try {
      announcement.set(await work());
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error });
    }
    changes.set(undefined);
  }
  return { ...state, perform };
}
