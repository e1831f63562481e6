import { useEffect, useState } from "preact/hooks";
import { call } from "./client.ts";
import { changes } from "./live.ts";
import type { Input, Name, Output } from "./operations.ts";

export interface Query<Data> {
  /** The last answer, which stays while the server is away. */
  data?: Data;
  error?: unknown;
}

interface Options<Data> {
  /** For what is costly and changes seldom: it is asked again only when this does, or after a failure. */
  version?: string;
  /** Whether it moves with no event, as a running agent's time and last action do. */
  isMoving?(data: Data): boolean;
  /** For what is large: brings the last answer up to date for less than a new one costs. */
  update?(held: Data): Promise<Data>;
}

const REST_MS = 200;
const MOVING_MS = 1500;

/** Calls a read-only operation, and again whenever its answer may have changed. */
export function useQuery<Called extends Name>(
  name: Called,
  input: Input = {},
  { version, isMoving, update }: Options<Output<Called>> = {},
): Query<Output<Called>> {
  const key = JSON.stringify([name, input]);
  const [state, setState] = useState<Query<Output<Called>> & { key?: string }>({});

  useEffect(() => {
    let isOver = false;
    let isBusy = false;
    let isStale = false;
    let last: Query<Output<Called>> = {};
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function refresh(): Promise<void> {
      isStale = isBusy;
      if (isBusy || isOver) return;
      isBusy = true;
      clearTimeout(timer);
      const began = performance.now();
      const answer = await (update && last.data ? update(last.data) : call(name, input)).then(
        (data): Query<Output<Called>> => ({ data, error: undefined }),
        (error: unknown): Query<Output<Called>> => ({ error }),
      );
      if (isOver) return;
      last = answer;
      setState((earlier) => ({ ...(earlier.key === key && earlier), ...answer, key }));
      // A busy run writes many events a second. Resting longer after a slow answer keeps the server mostly free.
      await new Promise((resolve) => setTimeout(resolve, REST_MS + 2 * (performance.now() - began)));
      isBusy = false;
      if (isStale) void refresh();
      else if (answer.data && isMoving?.(answer.data) && !document.hidden)
        timer = setTimeout(refresh, MOVING_MS);
    }

    void refresh();
    const stop = changes.follow(() => (version === undefined || last.error !== undefined) && void refresh());
    return () => {
      isOver = true;
      stop();
    };
  }, [key, version]);

  return state.key === key ? state : {};
}
