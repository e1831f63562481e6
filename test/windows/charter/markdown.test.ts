import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/core/digest.ts";
import { compile, cut, STORY } from "./compile.ts";

const meaningsOf = (text: string) =>
  compile(text).duties.map(({ id, timing, binding }) => ({ id, timing, binding }));

test("spans are true to the bytes", () => {
  const text = "\ufeff# Nuit d'été 🌙\r\n\r\n- Voilà. Report every\r\n  3 hours. Never touch `café/`.\r\n";
  const { duties, sources } = compile(text);
  expect(duties.map(({ spans }) => cut(text, spans[0]))).toEqual([
    "Report every\r\n  3 hours.",
    "Never touch `café/`.",
  ]);
  expect(duties[0].spans[0]).toMatchObject({
    line: 3,
    endLine: 4,
    column: 10,
    sha256: sha256(Buffer.from(text)),
  });
  expect(sources).toMatchObject([{ bytes: Buffer.byteLength(text) }]);
});

test.each([
  ["CRLF and a byte order mark", `\ufeff${STORY.replaceAll(". ", ".\r\n")}`],
  ["capitals", STORY.toUpperCase()],
  ["lower case", STORY.toLowerCase()],
  ["non-breaking spaces", STORY.replaceAll(" ", "\u00a0")],
  ["tabs", STORY.replaceAll(" ", "\t")],
  [
    "full-width characters",
    STORY.replace(/[!-~]/g, (each) => String.fromCharCode(each.charCodeAt(0) + 0xfee0)),
  ],
  ["a word to a line", STORY.replaceAll(" ", "\n")],
  ["no full stops", STORY.replace(/\. ?/g, "\n")],
  ["a task list in bold", `- [ ] **${STORY.replaceAll(". ", ".**\n- [ ] **")}**`],
  ["a table", `| Duty |\n| - |\n| ${STORY.replaceAll(". ", " |\n| ")} |`],
  ["an alert", `> [!IMPORTANT]\n> ${STORY.replaceAll(" ", "\n> ")}`],
  ["HTML", `<!-- a note -->${STORY}`],
  ["labels", `**Work:** ${STORY.replaceAll(". ", ".\n\n**Next:** ")}`],
])("reads the same with %s", (_name, text) => {
  expect(compile(text).problems).toEqual([]);
  expect(meaningsOf(text)).toEqual(meaningsOf(STORY));
});

test.each([
  "```\nNever touch docs.\n```",
  "~~~md\nNever touch docs. <!-- pawl: id=a -->\n~~~",
  "- Example\n  ````\n  ```\n  Never touch docs.\n  ````",
  "    Never touch docs. <!-- pawl: id=a -->",
  "> Never touch docs.",
  "<!--\n\nNever touch docs.\n\n-->",
  "<pre>\n\nNever touch docs.\n</pre>",
  "It prints `Never touch docs. You must not.`",
])("finds no duty in %j", (text) => {
  const { duties, problems } = compile(`Report hourly.\n\n${text}\n`);
  expect([duties.length, problems]).toEqual([1, []]);
});

test("list items inherit their lead-ins, and headings supply a phase", () => {
  const text = [
    "Before close:",
    "- The runner should:",
    "  - run `a`",
    "- The agent must commit.",
    "",
    "You should:",
    "- never touch `a`",
    "",
    "## The agent must never modify",
    "- docs",
    "## Before start",
    "- `b` must pass",
    "- Run `c` after close",
  ].join("\n");
  const { duties, problems } = compile(text);
  expect(problems).toEqual([]);
  expect(duties.map(({ verb, phase, core }) => [verb, phase, core])).toEqual([
    ["run", "close", false],
    ["commit", "continuous", true],
    ["never-modify", "continuous", false],
    ["never-modify", "continuous", true],
    ["run", "pre-start", true],
    ["run", "post-live", true],
  ]);
  expect(duties[0].spans.map((span) => cut(text, span))).toEqual([
    "run `a`",
    "Before close:",
    "The runner should:",
  ]);
});

test("an id survives other edits, and follows its heading and its code", () => {
  const idOf = (text: string) => compile(text).duties.at(-1).id;
  const id = idOf("# A\nRun `x` hourly.");
  expect(idOf("# A\nSome prose. Report hourly.\n\n* **Run** `x`\n  hourly")).toBe(id);
  expect(idOf("# B\nRun `x` hourly.")).not.toBe(id);
  expect(idOf("# A\nRun `X` hourly.")).not.toBe(id);
  expect(idOf("# A\nRun `x` hourly. Run `x` hourly.")).toBe(`${id}-2`);
});

test("a whole section can be marked informative", () => {
  const { duties, informative } = compile(
    '# History <!-- pawl: informative-section="the past" -->\nWe never slept.\n## More\nYou must know.\n# Now\nReport hourly.',
  );
  expect(duties).toHaveLength(1);
  expect(informative.map(({ reason }) => reason)).toEqual(["the past", "the past", "the past"]);
});

test("the digest and the challenge facts follow the bytes and what the words resolve to", () => {
  const { digest, challengeFacts } = compile(STORY);
  expect(compile(STORY).digest).toBe(digest);
  expect(compile(`${STORY} `).digest).not.toBe(digest);
  expect(compile(STORY, { scripts: [{ name: "smoke", command: "make smoke" }] }).digest).not.toBe(digest);
  expect(challengeFacts.map(({ value }) => value)).toEqual(
    expect.arrayContaining([sha256(STORY), "12 hours", "every 3 hours", "db/migrations/**"]),
  );
});

test("every must, shall, never and deadline in prose is accounted for, whatever surrounds it", () => {
  const demand = fc.constantFrom("must", "SHALL", "**never**", "due within 5 minutes", "by 17:00");
  const filler = fc.constantFrom(
    ...["the agent", "run `x`", "report", "touch docs", "at close", "é🌙", "e.g.", "may", "and"],
    ...[".", ":", ";", "\n", "\r\n", "\n\n", "\n- ", "\n  - ", "\n1. ", "\n> ", "|", "<!-- c -->", "(", '"'],
  );
  const document = fc.array(fc.oneof({ arbitrary: demand, weight: 1 }, { arbitrary: filler, weight: 4 }), {
    maxLength: 30,
    size: "max",
  });
  fc.assert(
    fc.property(document, (words) => {
      const text = words.join(" ");
      const { duties, problems, informative } = compile(text);
      const spans = [
        ...duties.flatMap((duty) => duty.spans),
        ...[...problems, ...informative].map(({ span }) => span),
      ];
      const latin = Buffer.from(text).toString("latin1");
      for (const { index } of latin.matchAll(/must|SHALL|never|within 5|by 17/g))
        expect(spans.some(({ start, end }) => start <= index && index < end)).toBe(true);
      for (const span of spans) expect(cut(text, span)).not.toContain("\ufffd");
    }),
    { seed: 7, numRuns: 100 },
  );
});
