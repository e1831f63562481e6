import * as z from "zod";

const phrase = z.string().trim().min(1).max(80);
const phrases = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(phrase));

/** Literal phrases that count beside the built-in ones. */
export const routingSchema = z
  .strictObject({ execute: phrases, enqueue: phrases, amend: phrases, status: phrases, project: phrases })
  .partial();

export type RoutingPhrases = z.output<typeof routingSchema>;
