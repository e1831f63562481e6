import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";
import { landKeySchema } from "./github-schema.ts";

/** Safe as a folder's name, and as a part of a run's source. */
export const queueNameSchema = z.string().refine((name) => /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u.test(name), {
  message: "it is not a queue's name",
  params: { fix: "Use up to 64 letters, digits, - and _, starting with a letter or a digit." },
});

/** What only a queue can set. It can also override any setting of the repository. */
export const queueKeys = z
  .strictObject({
    /** Whether accepted work moves the target, and does not stay on the run's branch. `pr`: as a pull request. */
    land: landKeySchema,
    /** Whether a person must approve the work after its checks pass. */
    approval: z.boolean(),
    /** How often a scheduled queue says that it is idle. Absent: never. */
    idleEvery: durationSchema,
    revisions: z
      .strictObject({
        rounds: z.number().int().min(0),
        /** How many failures in a row with one signature stop the revisions. */
        sameFailure: z.number().int().min(2),
      })
      .partial(),
  })
  .partial().shape;
