import { join } from "node:path";
import { ensureFolders, type SandboxPlaces, sandboxed } from "../process/sandbox.ts";
import type { AgentState } from "./adapter.ts";
import { adapterOf } from "./adapters/index.ts";
import { cannotRestrict } from "./confinement.ts";
import { extraFolders } from "./permissions.ts";
import type { AgentLaunch, AgentRequest } from "./types.ts";

/**
 * How to start one invocation. The caller runs it in the workspace with the prompt file as stdin,
 * and with TMPDIR set to one of the writable places.
 */
export function launchAgent(request: AgentRequest): AgentLaunch {
  const { agent, confinement, places } = request;
  const adapter = adapterOf(agent);
  if (confinement === "restricted" && !adapter.restrictable) throw cannotRestrict(agent);
  const { argv, env } = adapter.launch(request);
  return {
    argv: confinement === "pawl-sandbox" ? sandboxed(argv, sandboxPlaces(request, adapter.state())) : argv,
    // Some programs trust PWD over their real folder, and would work in the user's checkout.
    env: { ...env, PWD: places.workspace },
  };
}

function sandboxPlaces({ places, readOnly }: AgentRequest, state: AgentState): SandboxPlaces {
  const { folders, files = [], settings = [] } = state;
  const workspace = readOnly ? [] : [places.workspace];
  // A rewritten `.git` file would point Pawl's own git commands at another repository.
  const protectedPart = readOnly ? places.workspace : join(places.workspace, ".git");
  return {
    writable: [...workspace, ...extraFolders(places), ...ensureFolders(folders), ...files],
    readOnly: [protectedPart, places.promptFile, ...settings],
    hidden: places.hidden,
  };
}
