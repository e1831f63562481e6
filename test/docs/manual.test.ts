import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { anchorOf } from "../../scripts/references/markdown.ts";
import { publishConfigSchema } from "../../scripts/references/shape-config.ts";
import { AGENT_NAMES } from "../../src/agents/registry.ts";
import { exampleOf } from "../../src/cli/commands/shared-flags.ts";
import { listCommands } from "../../src/cli/list-commands.ts";
import { createProgram } from "../../src/cli/program.ts";
import { configSchema } from "../../src/config/config-schema.ts";
import { findCalls, findParseFault, findUnknownWord } from "./command-lines.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = createProgram();
const markdown = new MarkdownIt({ html: true });

const pagesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file));
const PAGES = ["README.md", "CONTRIBUTING.md", ...pagesIn("docs"), ...pagesIn("skill")];

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const tokensOf = (text: string) =>
  markdown.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);

const anchors = new Map<string, string[]>();
function anchorsOf(page: string): string[] {
  if (!anchors.has(page)) {
    const headings = tokensOf(read(page)).filter((_, at, all) => all[at - 1]?.type === "heading_open");
    anchors.set(
      page,
      headings.map(({ content }) => anchorOf(content)),
    );
  }
  return anchors.get(page);
}

function findBadLinks(page: string, text = read(page)): string[] {
  const targets = tokensOf(text).flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);
  return targets.filter((target) => {
    if (/^[a-z]+:/.test(target)) return false;
    const [path, anchor] = decodeURI(target).split("#");
    const file = path === "" ? page : join(dirname(page), path);
    return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
}

/** A line in a shell block must run as it stands. Any other need only name what exists. */
function findBadCalls(text: string): string[] {
  const blocks = tokensOf(text).filter(({ type }) => type === "fence" || type === "code_inline");
  return blocks.flatMap(({ content, info }) =>
    findCalls(content).flatMap((words) => {
      const fault = info === "sh" ? findParseFault(words) : findUnknownWord(words, PROGRAM);
      return fault === undefined ? [] : `pawl ${words.join(" ")}: ${fault}`;
    }),
  );
}

test.for(PAGES)("%s names real commands and flags, and its links resolve", (page) => {
  expect([...findBadCalls(read(page)), ...findBadLinks(page)]).toEqual([]);
});

test("Pawl's own messages name real commands and flags", () => {
  const files = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" });
  const faults = files
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => {
      const text = read(join("src", file))
        .replace(/\$\{flags(For\(\w+\))?\}/g, "--queue NAME --task-id ID")
        .replace(/\$\{[^{}]*\}/g, "VALUE");
      return [...text.matchAll(/`pawl ([^`\\\n(]*)/g)].flatMap(([, rest]) => {
        const fault = findUnknownWord(rest.trim().split(" "), PROGRAM);
        return fault === undefined ? [] : `${file}: pawl ${rest}: ${fault}`;
      });
    });
  expect(faults).toEqual([]);
});

test("every config in the manual is valid, for Pawl and for an editor", () => {
  // zod follows a reference only into `$defs`.
  const published = z.fromJSONSchema(JSON.parse(publishConfigSchema().replaceAll('"$ref"', '"$comment"')));
  const configs = PAGES.flatMap((page) => tokensOf(read(page)))
    .flatMap(({ info, content }) => (info === "yaml" ? [parse(content)] : []))
    .filter((value) => Object.keys(value).every((key) => key in configSchema.shape));

  expect(configs.length).toBeGreaterThan(5);
  for (const schema of [configSchema, published]) {
    expect(configs.filter((config) => !schema.safeParse(config).success)).toEqual([]);
    for (const wrong of [{ chekcs: "x" }, { timeout: 5 }, { land: true }, { temporal: true }])
      expect(schema.safeParse(wrong).success).toBe(false);
  }
});

test("a wrong command, flag, link or anchor is found", () => {
  const calls = "`pawl stauts` `pawl gate list|lsit` `pawl run [--job N]`\n```sh\ncd x && pawl logs\n```";
  expect(findBadCalls(calls)).toHaveLength(4);
  const links = "[a](nowhere.md) [b](plans.md#nowhere) [c](#nowhere) [d](plans.md#order)";
  expect(findBadLinks("docs/agents.md", links)).toHaveLength(3);
});

test.for([
  ["docs/reference/cli.md", /^### Agents\n\n- `--agent <name>`.*/m],
  ["docs/reference/config.md", /^\| `name` .*`claude`.*/m],
  ["docs/agents.md", /^\| Name .*?\n\n/ms],
] as const)("%s lists every agent", ([page, list]) => {
  const words = list.exec(read(page))?.[0].split(/\W+/) ?? [];
  expect(AGENT_NAMES.filter((name) => name !== "command" && !words.includes(name))).toEqual([]);
});

test("every path that CONTRIBUTING.md names exists", () => {
  const paths = read("CONTRIBUTING.md").match(/(?<=`)(?:src|test|docs|scripts)\/[^`]*/g);
  const named = paths.map((path) => path.replace(/NAME.*/, ""));
  expect(named.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test("every command's help has a description, and an example of that command which parses", () => {
  const faults = listCommands(createProgram()).flatMap(({ command, path, options }) => {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const [words] = findCalls(exampleOf(command) ?? "");
    if (!command.description() || options.some(({ description }) => !description))
      return `${path}: no description`;
    if (words === undefined || !help.endsWith(`Example:\n  ${exampleOf(command)}\n`))
      return `${path}: no example`;
    if (!`pawl ${words.join(" ")} `.startsWith(`${path} `)) return `${path}: the example of another command`;
    const fault = findParseFault(words);
    return fault === undefined ? [] : `${path}: ${fault}`;
  });
  expect(faults).toEqual([]);
});

test("`pawl --help` opens with what a plan needs, and leaves no command outside a group", () => {
  const help = PROGRAM.helpInformation();
  expect(help).toMatch(/\n\nRun a plan:\n {2}run /);
  expect(help).not.toContain("Commands:");
});
