import { createInterface } from "node:readline/promises";
import { MINUTE } from "../core/duration.ts";
import { safeText } from "./output.ts";

// The user may have walked away already, and the run must not wait for them.
const PATIENCE_MS = MINUTE;

/** No answer is a no. */
export async function askYesOrNo(question: string): Promise<boolean> {
  // Not in terminal mode, so that Ctrl-C stays a signal.
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const giveUp = new AbortController();
  const abort = (): void => giveUp.abort();
  const timer = setTimeout(abort, PATIENCE_MS);
  // Where nothing else listens yet, Ctrl-C ends the process, as it should.
  if (process.listenerCount("SIGINT") > 0) process.once("SIGINT", abort);
  prompt.once("close", abort);
  try {
    return /^y(es)?$/i.test(
      (await prompt.question(`${safeText(question)} [y/N] `, { signal: giveUp.signal })).trim(),
    );
  } catch {
    process.stderr.write("\n");
    return false;
  } finally {
    clearTimeout(timer);
    process.off("SIGINT", abort);
    prompt.close();
  }
}
