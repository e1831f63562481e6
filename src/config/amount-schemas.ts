// Apart from the config's schema, which takes milliseconds to build and which a flag does not need.
import * as z from "zod";

export const MOST_JOBS = 64;

export const jobsSchema = z.coerce.number().int().min(1).max(MOST_JOBS);
export const usdSchema = z.coerce.number().positive();
