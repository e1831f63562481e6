import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { locateRepository, pathInRepository } from "../../git/locate-repository.ts";

/** A relative path starts at `--root`, or else where the user is. Every spelling of it names the same run. */
export function locatePlan(folder: string, path: string): string {
  const file = [resolve(folder, path), resolve(path)].find((each) => existsSync(each));
  return file === undefined ? resolve(folder, path) : join(realpathSync(dirname(file)), basename(file));
}

/** Turns any spelling of a plan's path into its run's source. Another name, such as an id, stays as it is. */
export function respellRun(folder: string, name: string): string {
  const file = locatePlan(folder, name);
  if (!existsSync(file) || !statSync(file).isFile()) return name;
  return pathInRepository(locateRepository(folder), file) ?? file;
}
