import { afterEach, expect, test, vi } from "vitest";
import type { Confinement } from "../../src/agents/types.ts";
import { envWithPrograms } from "./support/fake-programs.ts";

afterEach(() => {
  vi.unstubAllEnvs();
});

/** Chooses on a machine that has only these programs. Probes are remembered, so the modules load afresh. */
async function choose(
  name: string,
  programs: Record<string, number>,
  unconfined = false,
): Promise<Confinement> {
  vi.unstubAllEnvs();
  vi.resetModules();
  const { chooseConfinement } = await import("../../src/agents/confinement.ts");
  vi.stubEnv("PATH", envWithPrograms(programs).PATH);
  return chooseConfinement({ name }, { unconfined });
}

test.each<[string, Record<string, number>, Confinement]>([
  ["claude", { bwrap: 0 }, "pawl-sandbox"],
  ["claude", { bwrap: 1 }, "restricted"],
  ["gemini", {}, "restricted"],
  ["codex", { codex: 0, bwrap: 0 }, "own-sandbox"],
  ["codex", { codex: 1, bwrap: 0 }, "pawl-sandbox"],
  ["acp", { bwrap: 0 }, "pawl-sandbox"],
  ["command", { bwrap: 0 }, "unconfined"],
])("%s, where programs exit with %o, is %s", async (name, programs, confinement) => {
  expect(await choose(name, programs)).toBe(confinement);
});

test.each(["codex", "cursor", "copilot", "acp"])(
  "%s runs without a sandbox only when told to",
  async (name) => {
    await expect(choose(name, { codex: 1, bwrap: 1 })).rejects.toThrow("--unconfined");
    expect(await choose(name, { codex: 1, bwrap: 1 }, true)).toBe("unconfined");
  },
);
