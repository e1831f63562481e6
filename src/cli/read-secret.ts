import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { InputError } from "../core/errors.ts";
import { LONGEST_SECRET_BYTES } from "../gates/secret-store.ts";

/** Reads a secret from stdin. `words` are the command's other arguments, of which there must be none. */
export async function readSecret(words: string[]): Promise<string> {
  if (words.length > 0) {
    throw new InputError({
      message: "A secret cannot be an argument, where other processes and your shell's history see it.",
      fix: "Give it on stdin, as in `pawl gate answer ID --secret < token.txt`.",
    });
  }
  if (process.stdin.isTTY) return askWithoutEcho();
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text += chunk;
    // Enough to be refused as too long.
    if (text.length > 2 * LONGEST_SECRET_BYTES) break;
  }
  return text.replace(/\r?\n$/, "");
}

function askWithoutEcho(): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write("Secret (not shown): ");
  return new Promise<string>((resolve) => {
    prompt.once("line", resolve).once("close", () => resolve(""));
  }).finally(() => {
    prompt.close();
    process.stderr.write("\n");
  });
}
