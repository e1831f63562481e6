import type { Places } from "../config/places.ts";
import { sweepSecrets } from "../gates/secret-store.ts";
import type { Journal } from "../journal/journal.ts";
import { isSettled } from "./state/task-record.ts";
import { loadRun } from "./store/run-queries.ts";

/** Destroys the secret answers that no attempt will get, as after a cancel or an amendment. */
export function discardUnusedSecrets(journal: Journal, places: Places, run: string): void {
  journal.transaction(() => {
    const saved = loadRun(journal, run);
    if (saved === undefined) return;
    const answered = Object.values(saved.run.gates).flatMap(({ answer }) => answer?.secret ?? []);
    const due = saved.tasks.filter((task) => !isSettled(task)).flatMap(({ brief }) => brief.secret ?? []);
    sweepSecrets(places, run, [...answered, ...due]);
  });
}
