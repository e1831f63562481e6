import type { Charter, CharterRequest, Compilation } from "./charter.ts";

/** Reads and compiles a charter and its tenets. Throws only when a file cannot be read. */
export declare function loadCharter(request: CharterRequest): Promise<Compilation>;

/** The charter, or an `InputError` with every problem and its fix. `now` is when the window would start. */
export declare function requireCharter(request: CharterRequest, now: number): Promise<Charter>;
