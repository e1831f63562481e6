import { detectNode } from "./detect-node.ts";
import type { Detection, ProjectFolder } from "./project-folder.ts";

export interface DetectedCommands {
  setup?: string;
  checks: string[];
}

/** The files whose content `detectCommands` reads. */
export const DETECTION_READS = [
  "package.json",
  "Makefile",
  "makefile",
  "GNUmakefile",
  "pyproject.toml",
  "Cargo.toml",
];

/** Setup runs again when one of these changes, in any folder. */
export const SETUP_INPUTS = [
  ...["package.json", "package-lock.json", "npm-shrinkwrap.json", ".npmrc"],
  ...["pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", ".yarnrc.yml", "bun.lock", "bun.lockb"],
  ...["pyproject.toml", "uv.lock", "poetry.lock", "requirements.txt", "requirements-dev.txt"],
  ...[
    "Cargo.toml",
    "Cargo.lock",
    "go.mod",
    "go.sum",
    "go.work",
    "Gemfile",
    "Gemfile.lock",
    "composer.json",
    "composer.lock",
  ],
];

export function detectCommands(folder: ProjectFolder): DetectedCommands {
  const detections = [detectNode, detectUv, detectCargo, detectGo].map((detect) => detect(folder));
  const setups = detections.flatMap(({ setup }) => setup ?? []);
  const checks = detections.flatMap(({ check }) => check ?? []);
  return {
    setup: setups.length === 0 ? undefined : setups.join(" && "),
    // A Makefile's test target is the project's own word on how it is tested.
    checks: detectMakeTest(folder) ?? checks,
  };
}

function detectUv(folder: ProjectFolder): Detection {
  if (!folder.has("uv.lock")) return {};
  const project = folder.read("pyproject.toml") ?? "";
  const extra = findPytestExtra(project);
  const flags = extra === undefined ? "" : ` --extra ${extra}`;
  const usesPytest = folder.has("pytest.ini") || project.includes("pytest");
  // With `--frozen`, a lockfile that a task left out of date would land unnoticed.
  return { setup: `uv sync --locked${flags}`, check: usesPytest ? `uv run${flags} pytest` : undefined };
}

/** uv installs the dev group unasked, but no extra. */
function findPytestExtra(project: string): string | undefined {
  const extras = project.split(/^\[project\.optional-dependencies\]/m)[1]?.split(/^\[/m)[0] ?? "";
  const lists = extras.split(/^(?=[\w-]+\s*=)/m);
  return lists.find((list) => /["']pytest/.test(list))?.match(/^[\w-]+/)?.[0];
}

function detectCargo(folder: ProjectFolder): Detection {
  const manifest = folder.read("Cargo.toml");
  if (manifest === undefined) return {};
  // Where the root is a crate too, a plain `cargo test` leaves out the other members.
  const testsAll = /^\[workspace\]/m.test(manifest) && !/^default-members\b/m.test(manifest);
  return {
    setup: folder.has("Cargo.lock") ? "cargo fetch --locked" : undefined,
    check: testsAll ? "cargo test --workspace" : "cargo test",
  };
}

function detectGo(folder: ProjectFolder): Detection {
  if (!folder.has("go.mod")) return {};
  return { setup: folder.has("go.sum") ? "go mod download" : undefined, check: "go test ./..." };
}

function detectMakeTest(folder: ProjectFolder): string[] | undefined {
  const makefile = folder.read("GNUmakefile") ?? folder.read("makefile") ?? folder.read("Makefile") ?? "";
  if (!/^([\w-]+ +)*test( +[\w-]+)* *:(?!=)/m.test(makefile)) return undefined;
  // Beside a folder named `test`, a target that is not phony is "up to date", and passes on nothing.
  const isSkipped = folder.has("test") && !/^\.PHONY\s*:(.*\s)?test(\s|$)/m.test(makefile);
  return [isSkipped ? "make --always-make test" : "make test"];
}
