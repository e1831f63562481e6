import * as z from "zod";
import { ACTION_CLASSES, ACTION_MEANINGS, type ActionClass } from "../core/action-classes.ts";
import { setting } from "./setting.ts";

const patterns = z.array(
  z
    .string()
    .trim()
    .min(1)
    .refine((pattern) => !/\p{Cc}/u.test(pattern), "a pattern is one line"),
);

const commands = Object.fromEntries(
  ACTION_CLASSES.map((name) => [name, setting(patterns, `Commands that ${ACTION_MEANINGS[name]}.`)]),
) as Record<ActionClass, z.ZodOptional<typeof patterns>>;

export const confirmSchema = z.preprocess(
  (value) => (typeof value === "boolean" ? { enabled: value } : value),
  z.strictObject({
    enabled: setting(z.boolean(), "Whether they open gates. By default, only in queues, projects and loops."),
    commands: setting(z.strictObject(commands), "Patterns to add to each class of action. `*` is any text."),
    checkErrors: setting(patterns, "More texts by which a check shows that it lacks a permission."),
    except: setting(patterns, "Built-in patterns and texts to drop."),
  }),
);
