import { delimiter } from "node:path";
import { expect } from "vitest";
import { planOf, test } from "../../support/project.ts";
import { programFolder } from "../../support/real-agents.ts";
import { installClaude, runInstalled } from "../agents/support.ts";

function packageOf(name: string, needs: string[], source: string) {
  const dependencies = Object.fromEntries(needs.map((need) => [`@shop/${need}`, "workspace:*"]));
  const manifest = {
    name: `@shop/${name}`,
    version: "1.0.0",
    scripts: { test: "node index.js" },
    dependencies,
  };
  return {
    [`packages/${name}/package.json`]: JSON.stringify(manifest),
    [`packages/${name}/index.js`]: source,
  };
}

const TASKS = [
  {
    needs: "none",
    files: { "packages/core/price.js": "module.exports = 10;" },
    check: "node packages/core/price.js",
  },
  {
    needs: "none",
    files: { "packages/core/tax.js": "module.exports = 2;" },
    check: "node packages/core/tax.js",
  },
  {
    needs: "Tasks 1–2",
    files: {
      "packages/cart/total.js": 'module.exports = require("@shop/core/price") + require("@shop/core/tax");',
    },
    check: "node packages/cart/total.js",
  },
  {
    needs: "Task 3",
    files: packageOf("app", ["cart"], 'require("node:assert").equal(require("@shop/cart/total"), 12);'),
    shell: "pnpm install --offline --no-frozen-lockfile",
    check: "node packages/app/index.js",
  },
  {
    needs: "Task 4",
    files: { "packages/app/receipt.js": 'console.log(require("@shop/cart/total"));' },
    check: "node packages/app/receipt.js",
  },
];

// It starts Claude five times and pnpm many more, mostly one after another.
const SLOW = { timeout: 360_000 };

test(
  "real Claude lands five dependent tasks on a pnpm monorepo, with no config",
  SLOW,
  async ({ project }) => {
    project.init({
      "plan.md": planOf(
        TASKS.map(({ needs, files, check }) => ({ needs, check, files: Object.keys(files) })),
      ),
      "package.json": '{"name": "shop", "private": true}',
      "pnpm-workspace.yaml": 'packages: ["packages/*"]\nupdateNotifier: false\n',
      ".gitignore": "node_modules/\n",
      ...packageOf("core", [], ""),
      // It fails if a workspace finds the package anywhere but in itself.
      ...packageOf(
        "cart",
        ["core"],
        'require("node:assert").equal(require.resolve("@shop/core"), require.resolve("../core"));',
      ),
    });
    await installClaude(project, (request) => {
      const task = TASKS[Number(/You are doing task (\d)/.exec(request.text)?.[1]) - 1];
      const writes = Object.entries(task?.files ?? {}).map(([write, content]) => ({ write, content }));
      const steps = [...writes, ...(task?.shell ? [{ shell: task.shell }] : [])];
      return steps[request.toolResults] ?? { text: "Done." };
    });
    project.env.PATH += delimiter + programFolder("pnpm");
    project.sh("pnpm install --offline && git add pnpm-lock.yaml && git commit -qm Lock");
    const { code, run, stderr } = await runInstalled(project);

    expect(stderr).toContain("setup       pnpm install --frozen-lockfile");
    expect(stderr).toContain("checks      pnpm -r test; 5 of the tasks' own");
    expect(run.tasks).toMatchObject(TASKS.map(() => ({ state: "landed", attempts: 1 })));
    expect(code).toBe(0);
    expect(project.read("pnpm-lock.yaml")).toContain("packages/app");
    expect(project.git("status", "--porcelain")).toBe("");
  },
);
