import { basename, extname, join } from "node:path";
import { type Places, runFolder } from "../config/places.ts";
import { digestOf } from "../core/digest.ts";
import { safeName, slugOf } from "../core/names.ts";

const TARGET_DIGITS = 6;

/** A run is a source of tasks plus a target branch, so the same command always names the same run. */
export function runIdOf(source: string, target: string): string {
  return `${slugOf(basename(source, extname(source)))}-${digestOf([source], 6)}${digestOf([target], TARGET_DIGITS)}`;
}

/** The start of a run's id, which all runs of one source share. */
export function sourcePartOf(run: string): string {
  return run.slice(0, -TARGET_DIGITS);
}

export function runBranchOf(run: string): string {
  return `pawl-runs/${run}`;
}

/** Under this prefix, every snapshot of the run has a ref. */
export function workRefsOf(run: string): string {
  return `refs/pawl/${run}`;
}

export function attemptRefOf(run: string, task: string, attemptId: string): string {
  return `${workRefsOf(run)}/tasks/${safeName(task)}/${attemptId}`;
}

export function attemptFolderOf(places: Places, run: string, task: string, attemptId: string): string {
  return join(runFolder(places, run), "tasks", safeName(task), attemptId);
}

const MIRROR_PREFIX = "pawl-base/";

/** Pawl's own copy of a remote's branch. It is the target of a run that lands as a pull request. */
export function mirrorOf(base: string): string {
  return MIRROR_PREFIX + base;
}

/** The remote's branch, if the target is a copy of one. */
export function baseOf(target: string): string | undefined {
  return target.startsWith(MIRROR_PREFIX) ? target.slice(MIRROR_PREFIX.length) : undefined;
}
