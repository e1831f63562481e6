import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram } from "../../src/process/find-program.ts";
import { type ModelRequest, type Step, startMockModel } from "../support/mock-model/index.ts";
import { planOf, readRun, test } from "../support/project.ts";
import { realAgentEnv } from "../support/real-agents.ts";

const TWO_HOURS = 2 * 3600 * 1000;
const NUMBERS = ["one", "two", "three", "four", "five"];

// For compiling SQLite on Node 20, and for the tests that would be skipped without them.
const TOOLS = "python3 cc c++ gcc g++ as ld ar expr id ip unshare mount tmux ssh-keygen".split(" ");

const sourceOf = (index: number) => `src/core/example-${NUMBERS[index]}.ts`;
const testOf = (index: number) => `test/core/example-${NUMBERS[index]}.test.ts`;

function reply({ text, toolResults }: ModelRequest): Step {
  const index = Number(/Your task \((\d)\)/.exec(text)?.[1]) - 1;
  const source =
    index === 0
      ? "export const value = 1;\n"
      : `import { value as last } from "./example-${NUMBERS[index - 1]}.ts";\nexport const value = last + 1;\n`;
  const testing = `import { expect, test } from "vitest";\nimport { value } from "../../${sourceOf(index)}";\ntest("counts", () => expect(value).toBe(${index + 1}));\n`;
  const steps = [
    { write: sourceOf(index), content: source },
    { write: testOf(index), content: testing },
    { shell: `npx vitest run ${testOf(index)}` },
  ];
  return steps[toolResults] ?? { text: "Done." };
}

// It runs this whole suite six times, so it has a command of its own: `npm run test:self`.
test.runIf(process.env.PAWL_TEST_SELF)(
  "the real claude runs five tasks on a clone of Pawl, with no config and the real install and tests as checks",
  { timeout: TWO_HOURS },
  async ({ project, onTestFinished }) => {
    const model = await startMockModel(reply);
    onTestFinished(model.close);
    const npmSetting = (name: string) =>
      execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
    const npmSettings = ["cache", "registry", "nodedir"].map((name) => [
      `npm_config_${name}`,
      npmSetting(name),
    ]);
    Object.assign(project.env, realAgentEnv("claude", model.url, project.top), {
      ...Object.fromEntries(npmSettings.filter(([, value]) => value !== "undefined")),
      // Installs come from npm's cache, as the tests have no network.
      npm_config_offline: "true",
      CFLAGS: "-O0",
      CXXFLAGS: "-O0",
    });
    for (const tool of TOOLS) {
      const path = findProgram(tool);
      if (path !== undefined) execFileSync("ln", ["-sf", path, join(project.top, "tools", tool)]);
    }
    execFileSync("git", ["clone", "--quiet", ".", project.root]);
    project.git("switch", "--force-create", "main");
    const tasks = NUMBERS.map((name, index) => {
      const files = [sourceOf(index), testOf(index)];
      return {
        title: `Count to ${name}`,
        needs: index === 0 ? "none" : `${index}`,
        files,
        check: `npx vitest run ${testOf(index)}`,
      };
    });
    project.write({ "plan.md": planOf(tasks) });

    const started = project.start(["run", "plan.md", "--json"]);
    started.child.stderr.pipe(process.stderr);
    const { code, stderr } = readRun(await started.ended);
    expect(stderr).toMatch(/setup +npm ci\nchecks +npm test/);
    expect([code, project.landed()]).toEqual([0, ["1", "2", "3", "4", "5"]]);
    expect(model.requests.at(-1)?.text).toMatch(/1 passed/);
  },
);
