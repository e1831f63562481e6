import type { Places } from "../../config/places.ts";
import { createMask, type Mask } from "../../core/secrets.ts";
import type { Executor } from "../../engine/executor.ts";
import type { LocalSettings } from "../../engine/local/site.ts";
import type { Repository } from "../../git/repository.ts";
import { confirmRemote, Exchange } from "../exchange.ts";
import type { Link } from "../link.ts";
import { packValue } from "../parcels.ts";
import type { Parcel, Terms } from "../protocol.ts";
import { type Patience, Server } from "../temporal/server.ts";
import { Lookout, type RosterListeners } from "./lookout.ts";
import { channelOf, type Post } from "./post.ts";
import { runRemoteAttempt } from "./remote-attempt.ts";
import { runRemoteChecks } from "./remote-checks.ts";
import { consultRemotely } from "./remote-consult.ts";

export interface RemoteOptions extends Patience, RosterListeners, Pick<Terms, "copy" | "confine"> {
  /** The caller holds its lock. */
  run: string;
  link: Link;
  repository: Repository;
  places: Places;
  settings: LocalSettings;
}

/** Runs agents and checks on workers, through Temporal. */
export async function openRemoteExecutor(options: RemoteOptions): Promise<Executor> {
  const { run, link, repository, places, notify } = options;
  await confirmRemote(repository, link.remote);
  const server = await Server.connect(link, options);
  const exchange = new Exchange(repository, link.remote, channelOf(places, run));
  const lookout = new Lookout(server, options);
  const mask = createMask(process.env);
  const terms = drawUpTerms(options, mask);
  let packed: Promise<Parcel> | undefined;
  const packTerms = (): Promise<Parcel> => {
    packed ??= packValue(exchange, terms);
    return packed;
  };
  const post: Post = { run, places, server, exchange, lookout, terms, packTerms, mask };

  return {
    // A worker keeps its workspaces from run to run.
    async warmUp() {},
    attempt: (order, signal) => runRemoteAttempt(post, order, signal),
    check: (order, signal) => runRemoteChecks(post, order, signal),
    consult: (order, signal) => consultRemotely(post, order, signal),
    async close({ hasUnsavedWork }) {
      lookout.stop();
      await server.close();
      // An open attempt may yet need them.
      if (!hasUnsavedWork) await exchange.clear(notify);
    },
  };
}

function drawUpTerms({ settings, copy, confine }: RemoteOptions, mask: Mask): Terms {
  // All else travels, so that a new setting holds on workers too.
  const {
    copies: _copies,
    confinements: _confinements,
    confinesChecks: _confinesChecks,
    ...common
  } = settings;
  const documents = [...settings.documents].map(([path, content]): [string, string] => {
    const [text, masked] = [content.toString(), mask(content.toString())];
    // One that is not text must arrive as it is.
    return [path, (masked === text ? content : Buffer.from(masked)).toString("base64")];
  });
  return { ...common, copy, confine, documents };
}
