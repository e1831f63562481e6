import type { Problem } from "../../src/core/errors.ts";
import type { Input, Name, Output } from "./operations.ts";
import { Store } from "./store.ts";

const PASS_KEY = "pawl.pass";

/** What the page sends in place of the server's token. Null when it is signed out. */
export const pass = new Store(localStorage.getItem(PASS_KEY));
pass.follow((value) =>
  value === null ? localStorage.removeItem(PASS_KEY) : localStorage.setItem(PASS_KEY, value),
);
// Signing in in one tab signs in all of them.
addEventListener("storage", ({ key, newValue }) => key === PASS_KEY && pass.set(newValue));

export class Refusal extends Error {
  readonly fix: string | undefined;

  constructor({ message, fix }: Pick<Problem, "message"> & Partial<Problem>) {
    super(message);
    this.fix = fix;
  }
}

/** Sends a request with the pass, and throws the server's own words if it is refused. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const sent = pass.value;
  const headers = { Authorization: `Bearer ${sent}`, "Content-Type": "application/json" };
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new Refusal({ message: "The server does not answer.", fix: "Start it with `pawl serve`." });
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "session" && sent === pass.value) pass.set(null);
  const { error, problems }: { error: string; problems: Problem[] } = await response.json();
  throw new Refusal(problems[0] ?? { message: error });
}

export async function call<Called extends Name>(name: Called, input: Input = {}): Promise<Output<Called>> {
  return (await send(`api/${name}`, { method: "POST", body: JSON.stringify(input) })).json();
}

/** Trades the single-use code of a `pawl ui` link for a pass. */
export async function signIn(code: string): Promise<void> {
  const response = await send("session", { method: "POST", body: JSON.stringify({ code }) });
  const { token }: { token: string } = await response.json();
  pass.set(token);
}
