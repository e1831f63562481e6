import { useRef, useState } from "preact/hooks";
import type { PageView } from "../../../src/operations/account/read-output.ts";
import { call } from "../../api/client.ts";
import type { Input } from "../../api/operations.ts";
import { holdPage, type Side } from "./held-pages.ts";

export interface Source {
  operation: "task.transcript" | "check.output";
  input: Input;
}

interface State {
  pages: PageView[];
  size: number;
  isGrowing: boolean;
  /** Where the reader last asked to be. A new object for each request. */
  landing?: { side: Side };
  error?: unknown;
}

export interface Pages extends State {
  /** To a byte, or with none to the end. */
  jump(from?: number): Promise<void>;
  extend(side: Side): Promise<void>;
}

/** A window onto a file of any size. */
export function usePages({ operation, input }: Source): Pages {
  const [state, setState] = useState<State>({ pages: [], size: 0, isGrowing: false });
  // Ahead of `state` until the next render, so that no range is asked for twice.
  const latest = useRef(state);
  const pending = useRef<object | undefined>(undefined);

  async function load(range: Input, place: (page: PageView) => Partial<State>): Promise<void> {
    const request = {};
    pending.current = request;
    const update = await call(operation, { ...input, ...range }).then(
      (page) => ({ size: page.size, isGrowing: page.isGrowing, error: undefined, ...place(page) }),
      (error: unknown) => ({ error }),
    );
    if (pending.current !== request) return;
    pending.current = undefined;
    latest.current = { ...latest.current, ...update };
    setState(latest.current);
  }

  function jump(from?: number): Promise<void> {
    return load({ from }, (page) => ({
      pages: [page],
      landing: { side: from === undefined ? "end" : "start" },
    }));
  }

  async function extend(side: Side): Promise<void> {
    const { pages } = latest.current;
    if (pending.current !== undefined || (side === "start" && pages[0]?.from === 0)) return;
    const range = side === "start" ? { before: pages[0]?.from } : { from: pages.at(-1)?.to };
    await load(range, (page) => ({ pages: holdPage(pages, page, side) }));
  }
  return { ...state, jump, extend };
}
