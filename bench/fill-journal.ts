// Usage: fill-journal FILE EVENTS. Repeats the journal's one run, under new ids, until it holds that many events.
import { openJournal } from "../src/app/session.ts";
import { listRuns } from "../src/engine/store/run-queries.ts";

const [file = "", wanted] = process.argv.slice(2);
const journal = openJournal(file);
const id = listRuns(journal)[0]?.id ?? "";
const template = JSON.stringify(journal.read(id).map(({ event }) => event));

for (let copy = 1; journal.head().seq < Number(wanted); copy++) {
  journal.append(`${id}-${copy}`, JSON.parse(template.replaceAll(id, `${id}-${copy}`)));
}
journal.close();
