import * as z from "zod";
import { ACTION_CLASSES } from "../core/action-classes.ts";

const patterns = z.array(
  z
    .string()
    .trim()
    .min(1)
    .regex(/^[^\p{Cc}]*$/u, "a pattern is one line"),
);

/** The key `confirm`. A bare `true` or `false` stands for `enabled`. */
export const confirmSchema = z.preprocess(
  (value) => (typeof value === "boolean" ? { enabled: value } : value),
  z
    .strictObject({
      enabled: z.boolean(),
      commands: z.partialRecord(z.enum(ACTION_CLASSES), patterns),
      checkErrors: patterns,
      except: patterns,
    })
    .partial(),
);
