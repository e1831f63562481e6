import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { chooseConfinement } from "../../../src/agents/confinement.ts";
import type { AgentRequest } from "../../../src/agents/types.ts";
import { sandboxAvailable } from "../../../src/process/sandbox.ts";
import { type MockModel, type Reply, startMockModel } from "../../support/mock-model/index.ts";
import { type RealAgent, realAgentEnv } from "../../support/real-agents.ts";
import { SUBJECTS, type SubjectName } from "./conformance.ts";
import { saveRecording } from "./recordings.ts";
import { type Rig, requestIn, withEnv } from "./rig.ts";
import { type AgentRun, type RunOptions, runAgent } from "./run-agent.ts";

export const MACHINE_SANDBOXES = await sandboxAvailable();

/** The slow programs and cases run only when this is asked for. */
export const TEST_ALL = process.env.PAWL_TEST_ALL_AGENTS === "1";

const ALL_REAL = ["claude", "codex", "gemini", "opencode", "copilot", "acp-gemini", "acp-opencode"] as const;

export const REAL_SUBJECTS: RealSubject[] = TEST_ALL ? [...ALL_REAL] : ["claude", "codex"];

export type RealSubject = Exclude<SubjectName, "cursor">;

type Invocation = Partial<AgentRequest & Omit<RunOptions, "env">> & {
  /** The recording that this run replaces when PAWL_RECORD_STREAMS is set. */
  recordAs?: string;
};

/** The project's copy of one program, talking to a mock model, for the length of a test. */
interface RealSession {
  model: MockModel;
  env: Record<string, string>;
  run(invocation?: Invocation): Promise<AgentRun>;
  has(file: string): boolean;
}

export async function startSession(name: RealSubject, rig: Rig, reply: Reply): Promise<RealSession> {
  const { agent } = SUBJECTS[name];
  const model = await startMockModel(reply);
  onTestFinished(() => model.close());
  const env = realAgentEnv(name.replace("acp-", "") as RealAgent, model.url, rig.root);
  // The probe of an agent's own sandbox runs the agent, so it too must find only the project's copy.
  const confinement = await withEnv(env, () => chooseConfinement(agent, { unconfined: !MACHINE_SANDBOXES }));
  return {
    model,
    env,
    async run({ prompt = "Do the task.", stop, until, recordAs, ...request } = {}) {
      const run = await runAgent(requestIn(rig, { agent, confinement, ...request }), {
        env,
        prompt,
        stop,
        until,
      });
      if (recordAs !== undefined && process.env.PAWL_RECORD_STREAMS === "1") {
        saveRecording(name, recordAs, run.output, rig.root);
      }
      return run;
    },
    has: (file) => existsSync(join(rig.places.workspace, file)),
  };
}
