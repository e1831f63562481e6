import { expect, test } from "vitest";
import { DETECTION_READS, detectCommands } from "../../src/config/detect-commands.ts";

function detect(files: Record<string, string>, hasTestedPackage = false) {
  const read = (name: string) => (DETECTION_READS.includes(name) ? files[name] : undefined);
  return detectCommands({ has: (name) => name in files, read, hasTestedPackage });
}

function node(fields: object, ...others: string[]) {
  const manifest = { scripts: { test: "vitest" }, devDependencies: { vitest: "4" }, ...fields };
  return {
    "package.json": JSON.stringify(manifest),
    ...Object.fromEntries(others.map((name) => [name, ""])),
  };
}

const PYTEST_EXTRA =
  '[project.optional-dependencies]\ncli = ["rich[all]"]\ntest = [\n  "pytest>=8",\n]\n[tool.uv]\n';

test.for([
  ["npm", node({}, "package-lock.json"), "npm ci", "npm test"],
  ["npm with no lockfile", node({}), "npm install --no-package-lock", "npm test"],
  ["npm with nothing to install", node({ devDependencies: {} }), undefined, "npm test"],
  [
    "npm's placeholder",
    node({ scripts: { test: "echo no test specified" } }, "package-lock.json"),
    "npm ci",
    undefined,
  ],
  [
    "a build that only an install runs",
    node({ scripts: { test: "vitest", build: "tsc", prepare: "npm run build" } }, "package-lock.json"),
    "npm ci",
    "npm run build && npm test",
  ],
  ["pnpm", node({}, "pnpm-lock.yaml"), "pnpm install --frozen-lockfile", "pnpm test"],
  [
    "a named manager",
    node({ packageManager: "pnpm@10.0.0" }, "package-lock.json"),
    "pnpm install --no-lockfile",
    "pnpm test",
  ],
  [
    "yarn 1",
    node({ packageManager: "yarn@1.22.0" }, "yarn.lock"),
    "yarn install --frozen-lockfile",
    "yarn test",
  ],
  ["yarn 4 by its settings", node({}, "yarn.lock", ".yarnrc.yml"), "yarn install --immutable", "yarn test"],
  [
    "yarn 4 by its name",
    node({ packageManager: "yarn@4.1.0" }, "yarn.lock"),
    "yarn install --immutable",
    "yarn test",
  ],
  ["bun", node({}, "bun.lock"), "bun install --frozen-lockfile", "bun run test"],
  [
    "uv",
    { "uv.lock": "", "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]' },
    "uv sync --locked",
    "uv run pytest",
  ],
  [
    "uv with an extra",
    { "uv.lock": "", "pyproject.toml": PYTEST_EXTRA },
    "uv sync --locked --extra test",
    "uv run --extra test pytest",
  ],
  ["uv with no tests", { "uv.lock": "", "pyproject.toml": "" }, "uv sync --locked", undefined],
  ["cargo", { "Cargo.toml": "[package]", "Cargo.lock": "" }, "cargo fetch --locked", "cargo test"],
  ["a cargo workspace", { "Cargo.toml": "[package]\n[workspace]" }, undefined, "cargo test --workspace"],
  ["cargo's default members", { "Cargo.toml": "[workspace]\ndefault-members = []" }, undefined, "cargo test"],
  ["go", { "go.mod": "", "go.sum": "" }, "go mod download", "go test ./..."],
  [
    "make, over the rest",
    { ...node({}, "package-lock.json"), Makefile: "test: build\n" },
    "npm ci",
    "make test",
  ],
  ["make beside a test folder", { Makefile: "test:\n", test: "" }, undefined, "make --always-make test"],
  ["make with no such target", { Makefile: "test := 1\ntest-all:\n" }, undefined, undefined],
  ["a broken manifest", { "package.json": "{" }, undefined, undefined],
] as const)("%s", ([, files, setup, check]) => {
  expect(detect(files)).toEqual({ setup, checks: check === undefined ? [] : [check] });
});

test.for([
  [["pnpm-lock.yaml"], "pnpm -r test"],
  [["package-lock.json"], "npm test --workspaces --if-present"],
  [["yarn.lock"], "yarn workspaces run test"],
  [["yarn.lock", ".yarnrc.yml"], "yarn workspaces foreach --all run test"],
  [["bun.lock"], "bun run --filter '*' test"],
] as const)("a monorepo with %s is tested through its packages, if any has tests", ([others, check]) => {
  const files = node({ scripts: {}, workspaces: ["packages/*"] }, ...others);

  expect(detect(files, true).checks).toEqual([check]);
  expect(detect(files, false).checks).toEqual([]);
});

test("each toolchain of a mixed project gets its setup and its check", () => {
  expect(detect({ ...node({}, "package-lock.json"), "go.mod": "", "go.sum": "" })).toEqual({
    setup: "npm ci && go mod download",
    checks: ["npm test", "go test ./..."],
  });
});
