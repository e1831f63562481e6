import { digestOf } from "./digest.ts";

export function slugOf(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words ?? ["x"]).join("-").slice(0, 32).replace(/-$/, "");
}

/** A task's id as a part of a path or ref. Different ids give different names. */
export function safeName(id: string): string {
  const isSafe = /^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$/.test(id) && id.length <= 64 && !id.endsWith(".lock");
  return isSafe ? id : `${slugOf(id)}--${digestOf([id], 8)}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}
