import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Connection } from "@temporalio/client";
import { SECOND } from "../../core/duration.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Link } from "../link.ts";
import { readCredentials } from "./credentials.ts";
import { loadClientSdk } from "./sdk.ts";

const CONNECT_MS = 30 * SECOND;
const RETRY_MS = 500;
// A server that is only busy refuses a call now and then, which must not fail a start or a cancel.
const FEWEST_TRIES = 4;

/** The status codes of gRPC that Pawl tells apart. */
export const GRPC = { notFound: 5, denied: 7, tooLate: 9, unauthenticated: 16 };
// Canceled, unknown, deadline exceeded, resource exhausted, aborted, internal and unavailable.
const PASSING = [1, 2, 4, 8, 10, 13, 14];

export interface Patience {
  /** Once it aborts, nobody waits long for a server that is away. */
  giveUp: AbortSignal;
  notify(line: string): void;
}

export const NO_PATIENCE: Patience = { giveUp: AbortSignal.abort(), notify() {} };

/** A connection to Temporal that outlasts the server's restarts. */
export class Server {
  readonly link: Link;
  readonly client: Client;
  readonly #connection: Connection;
  readonly #patience: Patience;
  #isAway = false;
  #isClosed = false;

  private constructor(link: Link, patience: Patience) {
    const sdk = loadClientSdk();
    this.link = link;
    this.#patience = patience;
    this.#connection = sdk.Connection.lazy({
      address: link.address,
      ...readCredentials(process.env),
      // The SDK's own retries give up after a fixed count, and cannot be interrupted.
      interceptors: [],
      channelArgs: { "grpc.max_reconnect_backoff_ms": 2 * SECOND },
    });
    this.client = new sdk.Client({ connection: this.#connection, namespace: link.namespace });
  }

  /** Refuses a server that cannot be used, with the cause. */
  static async connect(link: Link, patience: Patience): Promise<Server> {
    const server = new Server(link, patience);
    try {
      await server.#confirm();
      return server;
    } catch (error) {
      await server.close();
      throw error instanceof InputError ? error : explainRefusal(link, error);
    }
  }

  /** Repeats a call for as long as the server is away. The call must be safe to repeat. */
  ask<T>(call: (client: Client) => Promise<T>): Promise<T> {
    const { giveUp } = this.#patience;
    return this.#repeat(call, (tries) => tries < FEWEST_TRIES || !giveUp.aborted).catch((cause: unknown) => {
      throw isPassing(cause) ? new Error(this.#complaint, { cause }) : cause;
    });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#connection.close();
  }

  get #complaint(): string {
    return `Temporal at ${this.link.address} does not answer`;
  }

  async #repeat<T>(
    call: (client: Client) => Promise<T>,
    goesOn: (tries: number, error: unknown) => boolean,
  ): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        const answer = await call(this.client);
        this.#note(false, "Temporal answers again.");
        return answer;
      } catch (error) {
        if (this.#isClosed || !isPassing(error) || !goesOn(tries, error)) throw error;
        this.#note(true, `warning: ${this.#complaint}. Waiting for it.`);
        await sleep(RETRY_MS);
      }
    }
  }

  #note(isAway: boolean, line: string): void {
    if (isAway !== this.#isAway) this.#patience.notify(line);
    this.#isAway = isAway;
  }

  async #confirm(): Promise<void> {
    const { address, namespace } = this.link;
    const deadline = Date.now() + CONNECT_MS;
    const { namespaceInfo } = await this.#repeat(
      (client) =>
        client.withDeadline(deadline, () => client.workflowService.describeNamespace({ namespace })),
      // A wrong address or certificate is told at once.
      (tries, error) => tries < FEWEST_TRIES && !messageOf(error).includes("No connection established"),
    );
    if (namespaceInfo?.capabilities?.standaloneActivities) return;
    throw new InputError({
      message: `Temporal at ${address} does not run standalone activities in the namespace ${namespace}.`,
      fix: "Use Temporal 1.31 or newer, with `activity.enableStandalone` set to true in its dynamic config.",
    });
  }
}

function isPassing(error: unknown): boolean {
  return PASSING.includes(grpcCodeOf(error) ?? 0);
}

/** The SDK wraps most of gRPC's errors in its own. */
export function grpcCodeOf(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "number" ? error.code : grpcCodeOf(error.cause);
}

function explainRefusal({ address, namespace }: Link, error: unknown): InputError {
  const checkCredentials = "Check TEMPORAL_API_KEY or the client certificate, and the namespace.";
  const fixes: Record<number, string> = {
    [GRPC.notFound]: `Create the namespace ${namespace}, or name another in TEMPORAL_NAMESPACE.`,
    [GRPC.denied]: checkCredentials,
    [GRPC.unauthenticated]: checkCredentials,
  };
  // gRPC puts its code in front, and a note that is mostly empty behind.
  const cause = messageOf(error).replace(/^\d+ [A-Z_]+: |\s*Resolution note:\s*$/g, "");
  return new InputError({
    message: `Temporal at ${address} cannot be used: ${oneLine(cause, 300)}`,
    fix:
      fixes[grpcCodeOf(error) ?? 0] ??
      "Check the address, that the server runs, and the TEMPORAL_TLS variables.",
  });
}
