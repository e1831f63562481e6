import { type WatchRequest, watchAgent } from "../../agents/watch-agent.ts";
import { serveJobs } from "../../process/jobs/serve-jobs.ts";

serveJobs((watch) => watchAgent(watch as WatchRequest));
