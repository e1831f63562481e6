import { runProgram } from "../../src/process/launcher.ts";
import { appOf } from "../server/rig.ts";
import type { Project } from "../support/project.ts";

const SHELLS = 8;

/** The shells that start git in this process carry a project's environment, and so are ended with that project. */
export async function forgetShells() {
  await Promise.allSettled(Array.from({ length: SHELLS }, () => runProgram([":"])));
}

/** The real app in this process, for operations that use git. */
export async function openApp(project: Project) {
  const app = appOf(project);
  await forgetShells();
  return app;
}
