import fc from "fast-check";
import { expect, test } from "vitest";
import { LineBuffer, LONGEST_LINE_BYTES } from "../../src/process/jobs/line-buffer.ts";
import { runProgram } from "../../src/process/launcher.ts";

test("text survives any split into chunks, and comes out in whole lines", () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 9 }), (parts, size) => {
      const bytes = Buffer.from(parts.join("\n"));
      const buffer = new LineBuffer();
      const pieces = [];
      for (let start = 0; start < bytes.length; start += size)
        pieces.push(buffer.push(bytes.subarray(start, start + size)));
      expect(pieces.every((piece) => piece === "" || piece.endsWith("\n"))).toBe(true);
      expect(pieces.join("") + buffer.flush()).toBe(parts.join("\n"));
    }),
    { seed: 1 },
  );
});

test("an overlong line is cut, and the next one is whole", () => {
  const buffer = new LineBuffer();
  for (let chunks = 0; chunks < 10; chunks++) buffer.push(Buffer.alloc(LONGEST_LINE_BYTES / 4, "x"));
  expect(
    buffer
      .push(Buffer.from("xx\nnext\n"))
      .split("\n")
      .map(({ length }) => length),
  ).toEqual([LONGEST_LINE_BYTES, 4, 0]);
});

test("a program's arguments, variables and input stay text", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."'\"\\$`;|&\n %sé()*") });
  await fc.assert(
    fc.asyncProperty(text, async (value) => {
      const script = 'printf %s "$1$VALUE"; cat >&2; printf . >&2; exit 7';
      const result = await runProgram(["sh", "-c", script, "sh", value], {
        env: { VALUE: value },
        input: value,
      });
      expect(result).toEqual({ exitCode: 7, stdout: value + value, stderr: `${value}.` });
    }),
    { seed: 1 },
  );
});
