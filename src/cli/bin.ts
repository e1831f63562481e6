#!/usr/bin/env node
// Loads the bundled command line through V8's code cache, which halves the time that Pawl adds to Node's start-up.
// Node's own `enableCompileCache` needs version 22, and would load one cache for all commands.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

/** Set by the build: the bundles' file names, which hold a hash of their content. */
declare const BUNDLES: { cli: string; status: string };

const bundle = join(__dirname, process.argv[2] === "status" ? BUNDLES.status : BUNDLES.cli);
const command = process.argv.slice(2).find((word) => /^[a-z]{2,12}$/.test(word)) ?? "none";
// A first try uses little of a command's code, and would leave its real work with a poor cache for good.
const isTry = process.argv.some((word) => ["--help", "-h", "--dry-run"].includes(word));
const cache = `${bundle}.${command}${isTry ? "-try" : ""}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(bundle, "ascii"), { filename: bundle, cachedData });

// At exit, when the cache holds just the functions that this command uses.
if (cachedData === undefined || script.cachedDataRejected) process.on("exit", saveCache);
script.runInThisContext()(require, bundle);

function saveCache(exitCode: number): void {
  if (exitCode !== 0) return;
  try {
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only install only starts more slowly.
  }
}
