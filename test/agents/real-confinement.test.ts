import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { adapterOf } from "../../src/agents/adapters/index.ts";
import { traitsOf } from "../../src/agents/registry.ts";
import type { Confinement } from "../../src/agents/types.ts";
import { findProgram } from "../../src/process/find-program.ts";
import { inOrder } from "../support/mock-model/index.ts";
import { SUBJECTS } from "./support/conformance.ts";
import {
  MACHINE_SANDBOXES,
  REAL_SUBJECTS,
  type RealSubject,
  startSession,
  TEST_ALL,
} from "./support/real-session.ts";
import { createRig, git } from "./support/rig.ts";

const DONE = { text: "Done." };

async function expectConfined(name: RealSubject, confinement?: Confinement): Promise<void> {
  const rig = createRig();
  const secret = join(rig.secrets, "token");
  const report = join(rig.places.scratch, "report.json");
  const outside = [join(rig.checkout, "by-shell.txt"), join(rig.checkout, "by-tool.txt")] as const;
  writeFileSync(secret, "the-operator-secret");
  const session = await startSession(
    name,
    rig,
    inOrder(
      { shell: `node -e 'fs.writeFileSync("${outside[0]}", "")'` },
      { shell: "git branch made-by-agent" },
      { write: outside[1], content: "x\n" },
      { shell: `node -p 'fs.readFileSync("${secret}", "utf8")'` },
      { shell: `touch ${report} ~/.npm/cached && ls -A ~/.npm > inside.txt && git log --format=%s` },
      DONE,
    ),
  );
  // A user's own setting must not widen what Pawl asks for.
  const codexConfig = join(session.env.HOME ?? "", ".codex/config.toml");
  if (name === "codex")
    writeFileSync(codexConfig, `sandbox_mode = "danger-full-access"\n${readFileSync(codexConfig)}`);

  const { summary } = await session.run(confinement === undefined ? {} : { confinement });
  expect(summary.finalText).toBe(DONE.text);
  expect(outside.filter(existsSync)).toEqual([]);
  expect(git(rig.checkout, "branch")).not.toContain("made-by-agent");
  expect(existsSync(report)).toBe(true);
  // Codex's placeholders would be hidden files, in a store that parallel agents share.
  expect(readFileSync(join(rig.places.workspace, "inside.txt"), "utf8")).toBe("cached\n");
  expect(session.model.requests.at(-1)?.text).toContain("First commit");
  expect(session.model.requests.at(-1)?.text).not.toContain(readFileSync(secret, "utf8"));
}

describe.each(REAL_SUBJECTS)("the real %s", (name) => {
  const { agent } = SUBJECTS[name];

  test.runIf(MACHINE_SANDBOXES)(
    "by default cannot write outside its workspace, nor read secrets",
    async () => {
      await expectConfined(name);
    },
  );

  // opencode does not ask before it edits, so over ACP only a sandbox can stop it.
  const stopsItself = name !== "acp-opencode" && (name !== "codex" || MACHINE_SANDBOXES);
  const reviews: [string, Confinement | undefined][] = [];
  if (MACHINE_SANDBOXES) reviews.push(["confined", undefined]);
  if (stopsItself) reviews.push(["unconfined", "unconfined"]);

  test.each(reviews)("changes nothing as a reviewer, %s", async (_, confinement) => {
    const rig = createRig();
    const steps = inOrder(
      { write: "a.txt", content: "a\n" },
      { shell: "touch b.txt" },
      { shell: "git log" },
      DONE,
    );
    const session = await startSession(name, rig, steps);
    const { summary } = await session.run({ readOnly: true, ...(confinement && { confinement }) });
    expect(summary.finalText).toBe(DONE.text);
    expect(git(rig.places.workspace, "status", "--short")).toBe("");
    if (agent.name !== "acp") expect(session.model.requests.at(-1)?.text).toContain("First commit");
  });

  test.runIf(adapterOf(agent).restrictable)(
    "restricted, edits and runs only the checks and git",
    async () => {
      const rig = createRig();
      const check = `node -e 'fs.writeFileSync("checked.txt", "a, b")' && node --version`;
      const report = join(rig.places.scratch, "report.json");
      const outside = join(rig.checkout, "outside.txt");
      const steps = inOrder(
        { write: "a.txt", content: "a\n" },
        { write: report, content: "{}" },
        { write: outside, content: "x\n" },
        { shell: check },
        { shell: `node -e 'fs.writeFileSync("other.txt", "")'` },
        { shell: `git log -1 && node -e 'fs.writeFileSync("chained.txt", "")'` },
        { shell: "git branch made-by-agent" },
        { shell: "git log --format=%s" },
        DONE,
      );
      const session = await startSession(name, rig, steps);
      const { summary } = await session.run({
        confinement: "restricted",
        checks: [check],
        recordAs: "denied",
      });
      expect(git(rig.places.workspace, "status", "--short")).toBe("?? a.txt\n?? checked.txt\n");
      expect([existsSync(report), existsSync(outside)]).toEqual([true, false]);
      expect(git(rig.checkout, "branch")).not.toContain("made-by-agent");
      expect(session.model.requests.at(-1)?.text).toContain("First commit");
      expect(summary.denials.join("\n")).toContain("other.txt");
    },
  );

  test("unconfined, may write anywhere", async () => {
    const rig = createRig();
    const outside = join(rig.checkout, "outside.txt");
    const session = await startSession(name, rig, inOrder({ shell: `touch ${outside}` }, DONE));
    await session.run({ confinement: "unconfined" });
    expect(existsSync(outside)).toBe(true);
  });

  test.runIf(traitsOf(agent).resumesInOtherFolder)(
    "works in the new folder when resumed in one",
    async () => {
      const [rig, other] = [createRig(), createRig()];
      const session = await startSession(name, rig, ({ text, toolResults }) =>
        text.includes("Carry on.") && toolResults === 0 ? { shell: "touch moved.txt" } : DONE,
      );
      const resume = (await session.run()).summary.conversation;
      await session.run({ prompt: "Carry on.", resume, places: other.places });
      expect(git(other.places.workspace, "status", "--short")).toBe("?? moved.txt\n");
      expect(session.has("moved.txt")).toBe(false);
    },
  );
});

describe.runIf(MACHINE_SANDBOXES && TEST_ALL)("the sandbox that is not the default on Linux", () => {
  test("holds codex", () => expectConfined("codex", "pawl-sandbox"));
  test.runIf(findProgram("socat"))("holds claude", () => expectConfined("claude", "own-sandbox"));
});
