import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";
import { landKeySchema } from "./github-schema.ts";
import { setting } from "./setting.ts";

/** Safe as a folder's name, and as a part of a run's source. */
export const queueNameSchema = z.string().refine((name) => /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name), {
  message: "it is not a queue's name",
  params: { fix: "Use up to 64 letters, digits, - and _, starting with a letter or a digit." },
});

const revisions = z.strictObject({
  rounds: setting(z.number().int().min(0), "The most revisions of one task.", { default: 3 }),
  sameFailure: setting(z.number().int().min(2), "This many equal failures in a row stop them.", {
    default: 2,
  }),
});

/** What only a queue can set. It can also override any setting of the repository. */
export const queueKeys = {
  land: setting(
    landKeySchema,
    "Whether accepted work moves the target branch, or goes there as a pull request.",
    { default: false, flags: ["--land"] },
  ),
  approval: setting(z.boolean(), "Whether work that passes waits for your decision on that exact tree.", {
    default: false,
  }),
  idleEvery: setting(durationSchema, "How often a scheduled queue says that it is idle. By default, never."),
  heartbeatEvery: setting(
    durationSchema,
    "How often a scheduled queue says that its worker is still at a task.",
    { default: "5m" },
  ),
  revisions: setting(revisions, "When the revisions of a failing task stop."),
};
