import * as z from "zod";
import { DURATION_FIX, parseDuration } from "../core/duration.ts";

export const durationSchema = z.coerce.string().transform((value, context) => {
  const milliseconds = parseDuration(value);
  if (milliseconds !== undefined) return milliseconds;
  context.addIssue({
    code: "custom",
    message: `"${value}" is not a duration`,
    params: { fix: DURATION_FIX },
  });
  return z.NEVER;
});
