import type { Actor } from "./duty.ts";
import type { Surroundings } from "./surroundings.ts";

/** Everything besides its own words that decides what a sentence means. */
export interface Context extends Surroundings {
  root: string;
  /** The charter's absolute path. */
  file: string;
  /** Absolute paths. */
  tenets: string[];
  /** The plan that the command line or the front matter gives, and which of them gave it. */
  plan?: { path: string; origin: string };
  timezone?: string;
  /** Other names for the actors, in lower case. */
  roles: Record<string, Actor>;
}

/** A value, and how plain words led to it. */
export interface Resolved<T> {
  value: T;
  resolutions: string[];
}
