import { describe, expect, test } from "vitest";
import { classifyScript } from "../../src/agents/actions/classify-script.ts";
import { adapterOf } from "../../src/agents/adapters/index.ts";
import { watchAgent } from "../../src/agents/watch-agent.ts";
import { chooseConfirmations } from "../../src/app/preflight/choose-confirmations.ts";
import { configSchema } from "../../src/config/config-schema.ts";
import { inOrder } from "../support/mock-model/index.ts";
import { SUBJECTS } from "./support/conformance.ts";
import { REAL_SUBJECTS, startSession } from "./support/real-session.ts";
import { createRig, git } from "./support/rig.ts";

const USUAL = chooseConfirmations({}, true)?.commands ?? {};

// These scripts are only read, never run.
test.each([
  ["git push", ["publish"]],
  ["npm test && CI=1 npm publish --tag next 2>&1 | tail", ["publish"]],
  ["/bin/bash -lc 'cd app; sudo -E /usr/bin/adb devices'", ["instrument"]],
  ['echo "token: $(gh auth token)"', ["credentials"]],
  ["rm -rf ~/data\nif true; then kubectl \\\n apply -f x; fi", ["delete", "deploy"]],
  ['curl -s "https://api.openai.com/v1/models"', ["spend"]],
  ["mv notes/MEMORY.md old.md", ["memory"]],
  ["cat > a.sh <<'END'\nkill 1\nEND\ngit push", ["publish"]],
  ["cat > a.sh <<END\nkill 1\nEND", []],
  ["echo $((1 << 2))\ngit push", ["publish"]],
  ["git commit -m 'a; git push' # kill it", []],
  ["rm -rf dist; grep -r pkill src; git pushy; sum a; killer", []],
])("%j belongs to %j", (script, classes) => {
  expect(classifyScript(script, USUAL).map((action) => action.class)).toEqual(classes);
});

test("the config turns it off for queues, and refuses an unknown class or a pattern of two lines", () => {
  expect(chooseConfirmations(configSchema.parse({ confirm: false }), true)).toBeUndefined();
  for (const commands of [{ pushing: ["x"] }, { publish: ["a\nb"] }])
    expect(configSchema.safeParse({ confirm: { commands } }).success).toBe(false);
});

test("Cursor is stopped only once its sensitive call is over", () => {
  const watcher = watchAgent({ agent: { name: "cursor" }, guarded: USUAL });
  const call = {
    type: "tool_call",
    call_id: "a",
    tool_call: { shellToolCall: { args: { command: "git push" } } },
  };
  const phases = ["started", "completed"].map((subtype) => {
    watcher.read(`${JSON.stringify({ ...call, subtype })}\n`, "stdout");
    return watcher.phase();
  });
  expect(phases).toEqual(["in-tool", "hopeless"]);
});

describe.each(REAL_SUBJECTS)("the real %s", (name) => {
  const refuses = adapterOf(SUBJECTS[name].agent).restrictable;
  const TAG = "git tag --message=x sent";
  const PATTERNS = ["git tag --m*=x *"];
  const prepare = async (shell: string) => {
    const rig = createRig();
    git(rig.checkout, "config", "user.name", "Test");
    git(rig.checkout, "config", "user.email", "test@example.invalid");
    return {
      session: await startSession(name, rig, inOrder({ shell }, { text: "Done." })),
      tags: () => git(rig.checkout, "tag").trim(),
    };
  };

  test(`${refuses ? "refuses" : "is seen to run"} a command that needs confirmation`, async () => {
    const { session, tags } = await prepare(`true && ${TAG}`);
    const actions = { guarded: { ...USUAL, publish: PATTERNS }, granted: [] };
    const { summary } = await session.run({ confinement: "unconfined", actions });
    expect(summary.actions).toMatchObject([{ class: "publish" }]);
    expect([summary.actions?.[0]?.wasRefused ?? false, tags()]).toEqual([refuses, refuses ? "" : "sent"]);
  });

  test.runIf(refuses)("runs an allowed one, even when it is restricted", async () => {
    const { session, tags } = await prepare(TAG);
    await session.run({
      confinement: "restricted",
      actions: { guarded: {}, granted: PATTERNS },
    });
    expect(tags()).toBe("sent");
  });
});
