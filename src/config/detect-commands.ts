import { isPlaceholderScript, type Manifest, parseManifest } from "./package-manifest.ts";

/** The files of one folder of a project. */
export interface ProjectFolder {
  has(name: string): boolean;
  read(name: string): string | undefined;
}

export interface DetectedCommands {
  setup?: string;
  checks: string[];
}

/** The files whose content `detectCommands` reads. */
export const DETECTION_READS = ["package.json", "Makefile", "makefile", "GNUmakefile", "pyproject.toml"];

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
    "Gemfile",
    "Gemfile.lock",
    "composer.json",
    "composer.lock",
  ],
];

const NODE_MANAGERS = [
  {
    name: "pnpm",
    locks: ["pnpm-lock.yaml"],
    frozen: "pnpm install --frozen-lockfile",
    loose: "pnpm install --no-lockfile",
  },
  { name: "yarn", locks: ["yarn.lock"], frozen: "yarn install --frozen-lockfile", loose: "yarn install" },
  {
    name: "bun",
    locks: ["bun.lock", "bun.lockb"],
    frozen: "bun install --frozen-lockfile",
    loose: "bun install --no-save",
  },
  {
    name: "npm",
    locks: ["package-lock.json", "npm-shrinkwrap.json"],
    frozen: "npm ci",
    loose: "npm install --no-package-lock",
  },
] as const;

type Detection = { setup?: string; check?: string };

export function detectCommands(folder: ProjectFolder): DetectedCommands {
  const detections = [detectNode, detectUv, detectCargo, detectGo].map((detect) => detect(folder));
  const setups = detections.flatMap(({ setup }) => setup ?? []);
  const checks = detections.flatMap(({ check }) => check ?? []);
  return {
    setup: setups.length === 0 ? undefined : setups.join(" && "),
    // A Makefile's test target is the project's own word on how it is tested.
    checks: hasMakeTarget(folder, "test") ? ["make test"] : checks,
  };
}

function detectNode(folder: ProjectFolder): Detection {
  const manifest = parseManifest(folder.read("package.json"));
  if (manifest === undefined) return {};
  const isLocked = ({ locks }: { locks: readonly string[] }): boolean =>
    locks.some((lock) => folder.has(lock));
  const manager =
    NODE_MANAGERS.find(({ name }) => manifest.packageManager?.startsWith(`${name}@`)) ??
    NODE_MANAGERS.find(isLocked) ??
    NODE_MANAGERS[folder.has("pnpm-workspace.yaml") ? 0 : 3];

  const isWorkspace = manifest.workspaces !== undefined || folder.has("pnpm-workspace.yaml");
  const needsInstall =
    isWorkspace || Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).length > 0;
  const isModernYarn = manager.name === "yarn" && folder.has(".yarnrc.yml");
  const frozen = isModernYarn ? "yarn install --immutable" : manager.frozen;
  const install = isLocked(manager) ? frozen : manager.loose;
  const test = nodeTestCommand(manager.name, manifest.scripts?.test, isWorkspace);
  const check =
    test !== undefined && buildsOnlyOnInstall(manifest) ? `${manager.name} run build && ${test}` : test;
  return { setup: needsInstall ? install : undefined, check };
}

/** Setup does not run again for each tree, so such tests would run on an old build. */
function buildsOnlyOnInstall({ scripts = {} }: Manifest): boolean {
  const builds = (...names: string[]): boolean => names.some((name) => /build|tsc/.test(scripts[name] ?? ""));
  return scripts.build !== undefined && builds("prepare", "postinstall") && !builds("pretest", "test");
}

function nodeTestCommand(
  manager: string,
  script: string | undefined,
  isWorkspace: boolean,
): string | undefined {
  if (script !== undefined && !isPlaceholderScript(script)) {
    // `bun test` is Bun's own runner, not the script.
    return manager === "bun" ? "bun run test" : `${manager} test`;
  }
  if (!isWorkspace) return undefined;
  // Both fail when no package has a test script, so neither can pass on nothing.
  return { pnpm: "pnpm -r test", npm: "npm test --workspaces" }[manager];
}

function detectUv(folder: ProjectFolder): Detection {
  if (!folder.has("uv.lock")) return {};
  const usesPytest = folder.has("pytest.ini") || folder.read("pyproject.toml")?.includes("pytest");
  return { setup: "uv sync --frozen", check: usesPytest ? "uv run pytest" : undefined };
}

function detectCargo(folder: ProjectFolder): Detection {
  if (!folder.has("Cargo.toml")) return {};
  return { setup: folder.has("Cargo.lock") ? "cargo fetch --locked" : undefined, check: "cargo test" };
}

function detectGo(folder: ProjectFolder): Detection {
  if (!folder.has("go.mod")) return {};
  return { setup: folder.has("go.sum") ? "go mod download" : undefined, check: "go test ./..." };
}

function hasMakeTarget(folder: ProjectFolder, target: string): boolean {
  const makefile = folder.read("GNUmakefile") ?? folder.read("makefile") ?? folder.read("Makefile");
  return new RegExp(`^${target}\\s*:(?!=)`, "m").test(makefile ?? "");
}
