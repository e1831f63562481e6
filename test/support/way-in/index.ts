import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterAll, beforeAll } from "vitest";
import { AWAIT, type Project } from "../project.ts";

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Builds main.ts for the tests of one file, and returns the function that runs it in a project. */
export function useWayIn() {
  // Below node_modules, where the bundle finds SQLite.
  const cache = pathOf("../../../node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(join(cache, "way-in-"));
  const entryPoints = {
    "way-in": pathOf("main.ts"),
    supervisor: pathOf("../../../src/engine/transport/supervisor-main.ts"),
  };
  beforeAll(async () => {
    const js = 'import { createRequire as load } from "node:module"; const require = load(import.meta.url);';
    await build({ entryPoints, outdir, bundle: true, format: "esm", platform: "node", banner: { js } });
    writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
  });
  afterAll(() => rmSync(outdir, { recursive: true }));

  return (project: Project, order: object) => {
    const args = [join(outdir, "way-in.js"), JSON.stringify(order)];
    const running = promisify(execFile)(process.execPath, args, { cwd: project.root, env: project.env });
    const kill = () => {
      running.child.kill("SIGKILL");
      return ended.catch(() => {});
    };
    const ended = running.then(({ stdout }) => JSON.parse(stdout));
    return Object.assign(ended, { kill });
  };
}

/** A shell script as the agent. Each invocation is noted in `$OUT/calls`, and its prompt kept as `$OUT/prompt`. */
export function agentOf(script: string, format?: string) {
  const prelude = `echo "$PAWL_ACTION" >> "$OUT/calls"; cat > "$OUT/prompt"; ${AWAIT}`;
  return { name: "command", command: `${prelude}\n${script}`, format };
}
