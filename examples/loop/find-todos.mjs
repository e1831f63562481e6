// A loop's body: proposes one item for each TODO comment in the tracked files.
//
//   pawl loop add todos --every 1d --command "node examples/loop/find-todos.mjs"
//   pawl loop run todos
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";

const tracked = execFileSync("git", ["ls-files", "-z"], { encoding: "utf8", maxBuffer: 2 ** 28 }).split("\0");
const files = tracked.filter((file) => statSync(file || ".", { throwIfNoEntry: false })?.isFile());

const candidates = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:\/\/|#) TODO: (.+)/g)].map(([, text]) => ({
    title: text,
    body: `From a comment in ${file}.`,
    // No line number, so that a comment which moves is still the same candidate.
    identity: `${file} ${text}`,
  })),
);

const report = { scanned: { what: "files", seen: files.length }, candidates: candidates.slice(0, 1000) };
writeFileSync(process.env.PAWL_REPORT_FILE, JSON.stringify(report));
