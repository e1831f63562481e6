import { lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { hasCode } from "../core/errors.ts";

// A symbolic link is a tiny record: it appears atomically with its content, and needs no flush to disk.

/** Returns whether the link was made, or false when the name is taken. */
export function tryLink(target: string, link: string): boolean {
  try {
    symlinkSync(target, link);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

export function replaceLink(target: string, link: string): void {
  rmSync(link, { force: true });
  symlinkSync(target, link);
}

export function readLink(link: string): string | undefined {
  return lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(link) : undefined;
}
