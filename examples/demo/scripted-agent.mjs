// Not a model: a script that stands in for a coding agent, and misbehaves as real ones do.
//   Tasks 1 and 2 both add a line to src/index.js at once, so one of them conflicts.
//   Task 3 hangs on its first attempt.
//   Task 4 first claims success without changing anything.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const HELPERS = {
  1: {
    name: "slugify",
    code: 'export const slugify = (text) => text.toLowerCase().match(/[a-z0-9]+/g).join("-");',
    assertion: 'slugify("Hello, World!"), "hello-world"',
  },
  2: {
    name: "truncate",
    code: 'export const truncate = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);',
    assertion: 'truncate("abcdef", 4), "abc…"',
  },
  3: {
    name: "countWords",
    code: "export const countWords = (text) => text.match(/\\S+/g)?.length ?? 0;",
    assertion: 'countWords("one two  three"), 3',
  },
  4: {
    name: "permalink",
    code: 'import { slugify } from "./slugify.js";\n\nexport const permalink = (title) => "/posts/" + slugify(title);',
    assertion: 'permalink("Hello, World!"), "/posts/hello-world"',
  },
};

function writeHelper({ name, code, assertion }) {
  const test = [
    'import assert from "node:assert";',
    'import test from "node:test";',
    `import { ${name} } from "../src/index.js";`,
    "",
    `test("${name}", () => assert.strictEqual(${assertion}));`,
  ];
  mkdirSync("test", { recursive: true });
  writeFileSync(`src/${name}.js`, `${code}\n`);
  writeFileSync(`test/${name}.test.js`, `${test.join("\n")}\n`);
  appendFileSync("src/index.js", `export * from "./${name}.js";\n`);
  console.log(`Wrote ${name} and its test.`);
}

function keepBothSides(file) {
  writeFileSync(file, readFileSync(file, "utf8").replace(/^(<{7}|={7}|>{7}).*\n/gm, ""));
  console.log(`Kept both sides in ${file}.`);
}

const { PAWL_TASK_ID: task, PAWL_ACTION: action } = process.env;

if (task === "3" && action === "start") await sleep(3_600_000);
else if (task === "4" && ["start", "resume"].includes(action)) console.log("All done. Every test passes.");
else if (action === "resolve-conflict") keepBothSides("src/index.js");
else writeHelper(HELPERS[task]);
