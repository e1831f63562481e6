import * as z from "zod";
import { listOf } from "./list-of.ts";
import { setting } from "./setting.ts";

const phrase = z.string().trim().min(1).max(80);
const phrases = listOf(phrase);

export const routingSchema = z.strictObject({
  execute: setting(phrases, "Phrases that start work at once."),
  enqueue: setting(phrases, "Phrases that only queue it."),
  amend: setting(phrases, "Phrases that add to the active task."),
  status: setting(phrases, "Phrases that ask how work stands."),
  project: setting(phrases, "Phrases that mark a request as a project."),
});

export type RoutingPhrases = z.output<typeof routingSchema>;
