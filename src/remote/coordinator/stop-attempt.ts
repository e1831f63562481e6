import type { Places } from "../../config/places.ts";
import type { Link } from "../link.ts";
import { cancelActivity } from "../temporal/activity-requests.ts";
import { NO_PATIENCE, Server } from "../temporal/server.ts";
import { activityIdOf } from "./post.ts";

/** Asks whichever worker has the attempt to end it. Temporal keeps the result for the next runner. */
export async function stopRemoteAttempt(link: Link, places: Places, folder: string): Promise<void> {
  const server = await Server.connect(link, NO_PATIENCE);
  await cancelActivity(server, activityIdOf(places, folder)).finally(() => server.close());
}
