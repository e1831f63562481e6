import type { Places } from "../config/places.ts";
import type { Journal } from "../journal/journal.ts";
import type { AuthoritySettings } from "./authority-settings.ts";

/** What the admission gate, the carrier, the liveness authority and the cadence work with. */
export interface Authority {
  journal: Journal;
  places: Places;
  settings: AuthoritySettings;
  now(): number;
}
