import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import { placesOf } from "../../src/config/places.ts";
import { openTracker } from "../../src/trackers/open-tracker.ts";
import { GITHUB_TOKEN, MockGitHub } from "../support/mock-github/index.ts";

/** A tracker on a fake clock, which only a pause moves. `open` gives what another process would have. */
export async function rigTracker(kind: "built-in" | "github") {
  const root = mkdtempSync(join(tmpdir(), "pawl-test-"));
  const journal = openJournal(":memory:");
  const clock = { at: Date.UTC(2030, 0, 1) };
  const now = () => clock.at;
  const github = Object.assign(await new MockGitHub().start(), { now });
  onTestFinished(() => {
    github.stop();
    journal.close();
    rmSync(root, { recursive: true });
  });
  const context = {
    config: { tracker: kind, github: github.config },
    environment: { PAWL_GITHUB_TOKEN: GITHUB_TOKEN },
    places: placesOf(root),
    async sleep(ms: number) {
      clock.at += ms;
    },
    ...{ root, journal, now },
  };
  const open = (changes = {}) => openTracker({ ...context, ...changes });
  return { tracker: await open(), open, github, clock, journal, root };
}
