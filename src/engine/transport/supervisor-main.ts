import { type WatchRequest, watchAgent } from "../../agents/watch-agent.ts";
import { deferOptimizer } from "../../process/defer-optimizer.ts";
import { serveJobs } from "../../process/jobs/serve-jobs.ts";

deferOptimizer();
serveJobs((watch) => watchAgent(watch as WatchRequest));
