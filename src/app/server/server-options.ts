import * as z from "zod";
import { jobsSchema } from "../../config/amount-schemas.ts";

const DEFAULT_CHILDREN = 8;

export const schedulerOptions = z.object({ jobs: jobsSchema.default(DEFAULT_CHILDREN) });

const port = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)], "it is not a port number");

export const serverOptions = schedulerOptions.extend({
  port: port.pipe(z.number().int().min(0).max(65_535)).optional(),
});
