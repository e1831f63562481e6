import { existsSync, mkdirSync } from "node:fs";
import { type Places, placesOf } from "../config/places.ts";
import { InputError } from "../core/errors.ts";
import { createMask } from "../core/secrets.ts";
import { locateRepository, type RepositoryPlace } from "../git/locate-repository.ts";
import { Journal } from "../journal/journal.ts";
import { PROJECTIONS } from "./projections.ts";

/** One user action's view of a repository. Each part is opened when it is first needed. */
export class Session {
  /** Where the command was started. */
  readonly folder: string;
  #place: RepositoryPlace | undefined;
  #journal: Journal | undefined;

  /** Given a session, it starts where that one did, and does not ask git again where the repository is. */
  constructor(start: string | Session) {
    this.folder = typeof start === "string" ? start : start.folder;
    this.#place = typeof start === "string" ? undefined : start.place;
  }

  get place(): RepositoryPlace {
    this.#place ??= locateRepository(this.folder);
    return this.#place;
  }

  /** For an action that also makes sense outside a repository. */
  findPlace(): RepositoryPlace | undefined {
    try {
      return this.place;
    } catch (error) {
      if (error instanceof InputError && existsSync(this.folder)) return undefined;
      throw error;
    }
  }

  get places(): Places {
    return placesOf(this.place.commonDir);
  }

  /** For reading. Where there is no journal yet, this is an empty one that leaves nothing on disk. */
  get journal(): Journal {
    this.#journal ??= openJournal(existsSync(this.places.journal) ? this.places.journal : ":memory:");
    return this.#journal;
  }

  createJournal(): Journal {
    this.close();
    // Transcripts and prompts may hold what other users of the machine should not read.
    mkdirSync(this.places.state, { recursive: true, mode: 0o700 });
    this.#journal = openJournal(this.places.journal);
    return this.#journal;
  }

  close(): void {
    this.#journal?.close();
    this.#journal = undefined;
  }
}

export function openJournal(file: string): Journal {
  return new Journal(file, { projections: PROJECTIONS, mask: createMask(process.env) });
}
