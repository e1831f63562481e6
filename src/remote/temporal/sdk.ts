import { createRequire } from "node:module";
import type * as ActivitySdk from "@temporalio/activity";
import type * as ClientSdk from "@temporalio/client";
import type * as WorkerSdk from "@temporalio/worker";
import manifest from "../../../package.json" with { type: "json" };
import { hasCode, InputError } from "../../core/errors.ts";

type Peer = keyof typeof manifest.peerDependencies;

// Out of the bundler's sight. Node looks in each node_modules above Pawl's folder, the global one included.
const requirePeer = createRequire(import.meta.url);

export function loadClientSdk(): typeof ClientSdk {
  requirePeers(["@temporalio/client"]);
  return requirePeer("@temporalio/client");
}

export function loadWorkerSdk(): typeof WorkerSdk & Pick<typeof ActivitySdk, "Context"> {
  requirePeers(["@temporalio/client", "@temporalio/worker"]);
  // Only the worker's own copy of this package knows the running activity.
  const { Context } = createRequire(requirePeer.resolve("@temporalio/worker"))("@temporalio/activity");
  return { ...requirePeer("@temporalio/worker"), Context };
}

export function requirePeers(names: Peer[]): void {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const versions = missing.map((name) => `${name}@${manifest.peerDependencies[name]}`);
  throw new InputError({
    message: `Running on many machines needs Temporal's SDK, and ${missing.join(" and ")} cannot be found.`,
    fix: `Run \`npm install --global ${versions.join(" ")}\`. Drop --global if Pawl is a project's dependency.`,
  });
}

function isInstalled(name: Peer): boolean {
  try {
    requirePeer.resolve(name);
    return true;
  } catch (error) {
    if (hasCode(error, "MODULE_NOT_FOUND")) return false;
    throw error;
  }
}
