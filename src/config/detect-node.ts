import { hasTestScript, type Manifest, parseManifest } from "./package-manifest.ts";
import type { Detection, ProjectFolder } from "./project-folder.ts";

interface Manager {
  program: string;
  locks: string[];
  /** Installs exactly what the lockfile says. */
  frozen: string;
  /** Installs without a lockfile, and writes none where it can be told not to. */
  loose: string;
  test: string;
  /** Runs the test scripts of a monorepo's packages. */
  testMembers: string;
}

const PNPM: Manager = {
  program: "pnpm",
  locks: ["pnpm-lock.yaml"],
  frozen: "pnpm install --frozen-lockfile",
  loose: "pnpm install --no-lockfile",
  test: "pnpm test",
  testMembers: "pnpm -r test",
};

const CLASSIC_YARN: Manager = {
  program: "yarn",
  locks: ["yarn.lock"],
  frozen: "yarn install --frozen-lockfile",
  loose: "yarn install --no-lockfile",
  test: "yarn test",
  testMembers: "yarn workspaces run test",
};

const MODERN_YARN: Manager = {
  ...CLASSIC_YARN,
  frozen: "yarn install --immutable",
  // With CI set, it would refuse to make its lockfile.
  loose: "yarn install --no-immutable",
  testMembers: "yarn workspaces foreach --all run test",
};

const BUN: Manager = {
  program: "bun",
  locks: ["bun.lock", "bun.lockb"],
  frozen: "bun install --frozen-lockfile",
  loose: "bun install --no-save",
  // `bun test` is Bun's own runner, not the script.
  test: "bun run test",
  testMembers: "bun run --filter '*' test",
};

const NPM: Manager = {
  program: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  frozen: "npm ci",
  loose: "npm install --no-package-lock",
  test: "npm test",
  testMembers: "npm test --workspaces --if-present",
};

export function detectNode(folder: ProjectFolder): Detection {
  const manifest = parseManifest(folder.read("package.json"));
  if (manifest === undefined) return {};
  const manager = chooseManager(folder, manifest);
  const isMonorepo = manifest.workspaces !== undefined || folder.has("pnpm-workspace.yaml");
  const hasDependencies =
    Object.keys({ ...manifest.dependencies, ...manifest.devDependencies, ...manifest.optionalDependencies })
      .length > 0;
  const install = isLockedBy(folder, manager) ? manager.frozen : manager.loose;

  // Where no package has a test script, a command over all of them would pass on nothing.
  const testMembers = isMonorepo && folder.hasTestedPackage ? manager.testMembers : undefined;
  const test = hasTestScript(manifest) ? manager.test : testMembers;
  const needsBuild = test !== undefined && buildsOnlyOnInstall(manifest);
  return {
    setup: isMonorepo || hasDependencies ? install : undefined,
    check: needsBuild ? `${manager.program} run build && ${test}` : test,
  };
}

/** Such as `pnpm run`. */
export function findScriptRunner(folder: ProjectFolder, manifest: Manifest): string {
  return `${chooseManager(folder, manifest).program} run`;
}

function chooseManager(folder: ProjectFolder, { packageManager = "" }: Manifest): Manager {
  const isModernYarn = folder.has(".yarnrc.yml") || /^yarn@(?!1\.)/.test(packageManager);
  const managers = [PNPM, isModernYarn ? MODERN_YARN : CLASSIC_YARN, BUN, NPM];
  return (
    managers.find(({ program }) => packageManager.startsWith(`${program}@`)) ??
    managers.find((manager) => isLockedBy(folder, manager)) ??
    (folder.has("pnpm-workspace.yaml") ? PNPM : NPM)
  );
}

function isLockedBy(folder: ProjectFolder, { locks }: Manager): boolean {
  return locks.some((lock) => folder.has(lock));
}

/** Setup does not run again for each tree, so such tests would run on an old build. */
function buildsOnlyOnInstall({ scripts = {} }: Manifest): boolean {
  const builds = (...names: string[]): boolean => names.some((name) => /build|tsc/.test(scripts[name] ?? ""));
  return scripts.build !== undefined && builds("prepare", "postinstall") && !builds("pretest", "test");
}
