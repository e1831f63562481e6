import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import * as z from "zod";
import { explainDamage } from "../app/damaged-journal.ts";
import { keepScheduling } from "../app/scheduler/keep-scheduling.ts";
import { prepareScheduler } from "../app/scheduler/prepare-scheduler.ts";
import { schedulerLockFile } from "../app/scheduler/scheduler-state.ts";
import {
  findServer,
  listeningLockFile,
  readLastAddress,
  type ServerAddress,
  writeAddress,
} from "../app/server/server-address.ts";
import { serverOptions } from "../app/server/server-options.ts";
import { obtainToken } from "../app/server/server-token.ts";
import { adoptServiceVariables } from "../app/service/service-record.ts";
import { Session } from "../app/session.ts";
import type { Places } from "../config/places.ts";
import { InputError } from "../core/errors.ts";
import { createMask } from "../core/secrets.ts";
import { requireOperator } from "../gates/operator.ts";
import { type Lock, takeLock, withLock } from "../journal/lock.ts";
import { parseInput } from "../operations/operation.ts";
import { createApp } from "./create-app.ts";
import { LOOPBACK, listen } from "./listen.ts";

const serveOptions = serverOptions.extend({ asService: z.boolean().optional() });

export interface Serving extends ServerAddress {
  /** Absent when the token comes from PAWL_TOKEN. */
  tokenFile?: string;
}

interface ServerFace {
  stop: AbortSignal;
  log(line: string): void;
  onServing(serving: Serving): void;
}

/** Serves the API and the dashboard, and does chores, until `stop`. Work in child processes goes on after that. */
export async function serve(folder: string, input: unknown, face: ServerFace): Promise<void> {
  const { port, jobs, asService } = parseInput(serveOptions, input);
  // V8 would otherwise grow its heap by some 50 MB on a burst of requests, and be slow to give that back.
  setFlagsFromString("--optimize-for-size");
  const session = new Session(folder);
  const { places } = session;
  requireOperator(places);
  if (asService) adoptServiceVariables(places);
  const { token, file } = obtainToken(places, process.env.PAWL_TOKEN);
  try {
    session.createJournal();
  } catch (error) {
    throw explainDamage(error, session);
  }
  const lock = await becomeScheduler(places);

  const ending = new AbortController();
  const stopping = AbortSignal.any([face.stop, ending.signal]);
  const mask = createMask({ ...process.env, PAWL_TOKEN: token });
  const log = (line: string): void => face.log(mask(line));
  try {
    const webFolder = fileURLToPath(new URL("./web", import.meta.url));
    const app = createApp({ session, token, mask, now: Date.now, stopping, log }, webFolder);
    const listener = await listen(app, port, readLastAddress(places)?.port);
    const address = { url: `http://${LOOPBACK}:${listener.port}`, port: listener.port, pid: process.pid };
    try {
      writeAddress(places, address);
      const scheduler = prepareScheduler(session, { jobs, log, halt: stopping });
      await withLock(listeningLockFile(places), () =>
        keepScheduling(scheduler, stopping, () => face.onServing({ ...address, tokenFile: file })),
      );
    } finally {
      ending.abort();
      await listener.close();
    }
  } finally {
    lock.release();
  }
}

async function becomeScheduler(places: Places): Promise<Lock> {
  const lock = await takeLock(schedulerLockFile(places));
  if (lock !== undefined) return lock;
  const other = findServer(places);
  const problem = {
    message: `This repository has a server already${other ? `, at ${other.url} (process ${other.pid})` : ""}.`,
    fix: "Use that one, or stop it first.",
  };
  throw new InputError(problem, "refused");
}
