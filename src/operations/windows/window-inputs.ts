import * as z from "zod";
import { runOptions } from "../../app/options.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { PERMITS } from "../../windows/ledger/request.ts";
import { WINDOW_STATES } from "../../windows/ledger/window.ts";

const LONGEST_ANSWER = 1024 * 1024;
const MOST_INSTANCES = 1000;

export const text = z.string().trim().min(1).max(4096);
const digest = z.string().regex(/^[0-9a-f]{64}$/, "It must be the request's whole SHA-256 digest");

// Strict, so that a caller who sends a class, a status or a verdict is told that none is taken.
export const callerInput = z.strictObject({ agentId: text.optional(), scope: text.optional() });

/** `window.status`, `window.evaluate`, `window.tick` and `window.drive`. With no `window`, the newest open one. */
export const windowInput = callerInput.extend({ window: text.optional() });

/** `window.compile`. With no `charter`, it compiles the window's own sources again. */
export const compileInput = windowInput.extend({
  charter: text.optional(),
  tenets: z.array(text).optional(),
  plan: text.optional(),
  onto: text.optional(),
});

/** `window.open` */
export const openInput = callerInput.extend({
  ...runOptions.shape,
  plan: text.optional(),
  charter: text,
  tenets: z.array(text).optional(),
});

/** `window.evidence`. It points the verifier at an instance; `answer` is for a recital. */
export const evidenceInput = windowInput.extend({
  instance: text,
  answer: z.string().max(LONGEST_ANSWER).optional(),
  nonce: text.optional(),
});

/** `window.transition` */
export const transitionInput = windowInput.extend({
  to: z.enum(WINDOW_STATES),
  admissionDigest: digest.optional(),
});

/** `window.waiver`: `instances` and `reason` draw one up, and its `digest` then approves and applies it. */
export const waiverInput = windowInput.extend({
  instances: z.array(text).max(MOST_INSTANCES).optional(),
  reason: text.optional(),
  permit: z.enum(PERMITS).optional(),
  expiresIn: durationSchema.optional(),
  digest: digest.optional(),
});

/** `window.rollback`: the same two steps. */
export const rollbackInput = windowInput.extend({ reason: text.optional(), digest: digest.optional() });

/** `window.reenable` */
export const reenableInput = windowInput.extend({ repair: text });

/** `window.close` */
export const closeInput = windowInput.extend({ early: z.boolean().optional(), abandon: text.optional() });

/** `window.guard` */
export const guardInput = callerInput.extend({ action: z.enum(["new-scope", "send", "completion"]) });
