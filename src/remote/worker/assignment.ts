import type { Context } from "@temporalio/activity";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { setRef } from "../../git/refs.ts";
import { removeFolder } from "../../process/remove-folder.ts";
import { Exchange } from "../exchange.ts";
import { packValue, unpackValue } from "../parcels.ts";
import { BEAT_MS, type Beat, dispatchSchema, type Parcel, type Terms, UNDELIVERED } from "../protocol.ts";
import { describeActivity } from "../temporal/activity-requests.ts";
import { keepReceipt } from "./receipts.ts";
import { activityFolderOf, type Station, workerRefOf } from "./station.ts";
import { observeAgent } from "./transcript.ts";

const RUNS_REMEMBERED = 16;

/** One activity in a worker's hands. */
export interface Assignment<Order> {
  id: string;
  /** Holds its transcript, and the output of its commands. */
  folder: string;
  order: Order;
  terms: Terms;
  exchange: Exchange;
  /** Aborts on a cancel, when Temporal has given the activity up, and when the worker stops. */
  signal: AbortSignal;
  /** Goes out with every heartbeat. */
  news: Pick<Beat, "checkpoint" | "publicKey">;
  /** Set when the folder holds something that the reply does not. */
  keepsFolder: boolean;
  /** Throws if Temporal would refuse the result, so that nothing is pushed for nobody. */
  confirmWanted(): Promise<void>;
}

type Handler<Order> = (station: Station, assignment: Assignment<Order>) => Promise<unknown>;

const exchanges = new Map<string, Exchange>();

/** Does what every activity needs around its work: heartbeats, fetching, packing the reply and tidying. */
export async function carryOut<Order>(
  station: Station,
  context: Context,
  input: unknown,
  handle: Handler<Order>,
): Promise<Parcel> {
  const { activityId: id, activityRunId: runId, attempt: tryNumber, taskToken } = context.info;
  if (!station.deliveries.settle({ id, runId, tryNumber }, "taken")) throw new Error(UNDELIVERED);
  const discardReceipt = keepReceipt(station, taskToken);
  const folder = activityFolderOf(station, id, tryNumber);
  const news: Assignment<Order>["news"] = {};
  const timer = setInterval(() => context.heartbeat({ ...observeAgent(folder), ...news }), BEAT_MS);
  try {
    const assignment: Assignment<Order> = {
      ...{ id, folder, news, keepsFolder: false },
      ...(await receive<Order>(station, input)),
      signal: AbortSignal.any([context.cancellationSignal, station.stop]),
      confirmWanted: () => confirmWanted(station, id),
    };
    const reply = await packValue(assignment.exchange, await handle(station, assignment));
    clearInterval(timer);
    if (!assignment.keepsFolder) await removeFolder(folder);
    return reply;
  } catch (error) {
    // The SDK reports its own reason as a cancel.
    if (error === context.cancellationSignal.reason && context.cancellationDetails?.cancelRequested)
      throw error;
    const cause = station.mask(messageOf(error));
    station.notify(`warning: ${id} was not seen through: ${oneLine(cause, 400)}`);
    throw new Error(cause);
  } finally {
    clearInterval(timer);
    discardReceipt();
  }
}

async function receive<Order>(
  station: Station,
  input: unknown,
): Promise<Pick<Assignment<Order>, "order" | "terms" | "exchange">> {
  const { data: dispatch, error } = dispatchSchema.safeParse(input);
  if (dispatch === undefined) throw new Error(`The order cannot be read: ${error.issues[0]?.message}.`);
  const exchange = exchangeFor(station, dispatch.channel);
  const [terms, order] = await Promise.all([
    unpackValue<Terms>(exchange, dispatch.terms),
    unpackValue<Order>(exchange, dispatch.order),
    exchange.obtain(dispatch.commits),
  ]);
  // Git tells a remote only of what refs reach. Without this one, each fetch would bring the whole run again.
  const [latest] = dispatch.commits;
  if (latest !== undefined) await setRef(station.repository, workerRefOf(station, "latest"), latest);
  return { order, terms, exchange };
}

function exchangeFor({ repository, server }: Station, channel: string): Exchange {
  const exchange = exchanges.get(channel) ?? new Exchange(repository, server.link.remote, channel);
  exchanges.set(channel, exchange);
  for (const old of [...exchanges.keys()].slice(0, -RUNS_REMEMBERED)) exchanges.delete(old);
  return exchange;
}

async function confirmWanted({ server }: Station, id: string): Promise<void> {
  const description = await describeActivity(server, id);
  if (description?.status !== "RUNNING")
    throw new Error("This worker was given up for lost, so the result is refused.");
}
