import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { type SandboxPlaces, sandboxAvailable, sandboxed } from "../../src/process/sandbox.ts";
import { inOrder, startMockModel } from "../support/mock-model/index.ts";
import { toolFolder } from "../support/real-agents.ts";
import { createRig, type Rig, withEnv } from "./support/rig.ts";

/** Runs a script in the rig's root, which is also its home folder. `parent` is a command that starts it. */
function start(
  rig: Rig,
  script: string,
  places: Partial<SandboxPlaces> = {},
  parent: string[] = [],
): ChildProcessWithoutNullStreams {
  const env = { HOME: rig.root, PATH: toolFolder(join(rig.root, "tools")) };
  const argv = withEnv(env, () =>
    sandboxed(["sh", "-c", script], { writable: [rig.temp], hidden: [], ...places }),
  );
  const [program = "", ...args] = [...parent, ...argv];
  return spawn(program, args, { cwd: rig.root, env, detached: true });
}

/** Waits for a file, but not for ever, so that a failing test leaves nothing running. */
const AWAIT_RELEASE = "n=0; while [ ! -e release ] && [ $n -lt 1200 ]; do sleep 0.05; n=$((n + 1)); done";

describe.runIf(await sandboxAvailable())("a sandboxed command", () => {
  test("writes only where it is allowed to, and to the package stores", async () => {
    const rig = createRig();
    const files = ["temp/a", ".npm/a", ".cache/a", "checkout/a", "a"];
    await once(start(rig, `touch ${files.join(" ")}`), "close");
    expect(files.filter((file) => existsSync(join(rig.root, file)))).toEqual([
      "temp/a",
      ".npm/a",
      ".cache/a",
    ]);
    expect(existsSync(join(rig.root, ".cargo"))).toBe(false);
  });

  test("sees nothing of a hidden folder but the writable one inside it", async () => {
    const rig = createRig();
    const inner = join(rig.secrets, "inner");
    mkdirSync(inner);
    writeFileSync(join(rig.secrets, "token"), "secret");
    const child = start(rig, "touch secrets/inner/a; ls secrets", {
      writable: [inner],
      hidden: [rig.secrets],
    });
    expect(await text(child.stdout)).toBe("inner\n");
    expect(existsSync(join(inner, "a"))).toBe(true);
  });

  test("copes with places that are links or are missing", async () => {
    const rig = createRig();
    const [link, missing] = [join(rig.root, "link"), join(rig.root, "missing")];
    symlinkSync(rig.temp, link);
    const child = start(rig, "touch link/a && exit 7", { writable: [link, missing], hidden: [missing] });
    expect(await once(child, "close")).toEqual([7, null]);
  });

  test("reaches the network, but does not see the process that started it", async () => {
    const model = await startMockModel(inOrder({ text: "Unused." }));
    const script = `node -e 'fetch("${model.url}").then((r) => console.log(String(r.status)))'; ls -d /proc/${process.pid}`;
    expect(await text(start(createRig(), script).stdout)).toBe("404\n");
    await model.close();
  });

  test("gets SIGTERM from its process group, and the job lasts until it has answered", async () => {
    const child = start(createRig(), `trap 'sleep 0.1; exit 7' TERM; echo ready; ${AWAIT_RELEASE}`);
    await once(child.stdout, "data");
    if (child.pid !== undefined) process.kill(-child.pid, "SIGTERM");
    expect(await once(child, "exit")).toEqual([7, null]);
  });

  test("outlives the process that started it", async () => {
    const rig = createRig();
    const parent = start(rig, `echo ready; ${AWAIT_RELEASE}; touch temp/alive`, {}, [
      "sh",
      "-c",
      '"$@"; :',
      "sh",
    ]);
    await once(parent.stdout, "data");
    const closed = once(parent, "close");
    parent.kill("SIGKILL");
    await once(parent, "exit");
    writeFileSync(join(rig.root, "release"), "");
    await closed;
    expect(existsSync(join(rig.temp, "alive"))).toBe(true);
  });
});
