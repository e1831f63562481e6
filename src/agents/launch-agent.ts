import { join } from "node:path";
import { ensureFolders, type SandboxPlaces, sandboxed } from "../process/sandbox.ts";
import { adapterOf } from "./adapters/index.ts";
import { statesOf } from "./agent-state.ts";
import { cannotRestrict } from "./confinement.ts";
import { fitPrompt } from "./long-prompt.ts";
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
  const launch = adapter.launch(request);
  const argv = fitPrompt(launch.argv, places, adapter.promptLimitBytes);
  return {
    argv: confinement === "pawl-sandbox" ? sandboxed(argv, sandboxPlaces(request)) : argv,
    // Some programs trust PWD over their real folder, and would work in the user's checkout.
    env: { ...launch.env, PWD: places.workspace },
  };
}

function sandboxPlaces({ agent, places, readOnly }: AgentRequest): SandboxPlaces {
  const states = statesOf(agent);
  const ownFiles = states.flatMap(({ folders, ifPresent = [] }) => [...ensureFolders(folders), ...ifPresent]);
  const workspace = readOnly ? [] : [places.workspace];
  // A rewritten `.git` file would point Pawl's own git commands at another repository.
  const protectedPart = readOnly ? places.workspace : join(places.workspace, ".git");
  return {
    writable: [...workspace, ...extraFolders(places), ...ownFiles],
    readOnly: [protectedPart, places.promptFile, ...states.flatMap(({ settings = [] }) => settings)],
    hidden: places.hidden,
  };
}
