import type { AgentChoice } from "../../agents/types.ts";
import type { Contract } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { backOff, MINUTE, SECOND } from "../../core/duration.ts";
import type { Failure } from "../../core/failure.ts";
import type { ProviderState } from "../state/run-record.ts";
import type { TaskRecord } from "../state/task-record.ts";
import type { Policy, Situation } from "./situation.ts";

const FIRST_BACKOFF_MS = 5 * SECOND;
const LONGEST_BACKOFF_MS = 15 * MINUTE;

/** After this many failures in a row, about six hours of backing off, a person is asked. */
export const MOST_STRIKES = 30;

/** Limits and bad keys belong to a provider: one program, or one command of the user's. */
export function providerOf({ name, command }: AgentChoice): string {
  return command === undefined ? name : `${name}-${digestOf([command], 6)}`;
}

export function providerGateKey(provider: string): string {
  return `provider:${provider}`;
}

/** The agent that a contract asks for; what it does not say comes from the run. */
export function agentFor(
  { agent, model }: Contract,
  policy: Pick<Policy, "agent" | "fallbacks">,
): AgentChoice {
  const configured = [policy.agent, ...policy.fallbacks].find(({ name }) => name === (agent ?? name));
  const choice = configured ?? { name: agent ?? policy.agent.name };
  return model === undefined ? choice : { ...choice, model };
}

export function isParked({ state, now }: Situation, provider: string): boolean {
  return (state.run.providers[provider]?.parkedUntil ?? 0) > now;
}

/** The first of the task's agents that is not parked. */
export function chooseAgent(situation: Situation, task: TaskRecord): AgentChoice | undefined {
  const { state, policy } = situation;
  const own = agentFor(state.spec(task.id).contract, policy);
  const agents = task.usesFallback ? [...policy.fallbacks, own] : [own, ...policy.fallbacks];
  return agents.find((agent) => !isParked(situation, providerOf(agent)));
}

export function parkAfter(failure: Failure, earlier: ProviderState | undefined, now: number): ProviderState {
  // Attempts that ran side by side meet the same outage; that is one strike.
  const isSameOutage = earlier !== undefined && earlier.parkedUntil > now;
  const strikes = (earlier?.strikes ?? 0) + (isSameOutage ? 0 : 1);
  const backoffMs = backOff(strikes, FIRST_BACKOFF_MS, LONGEST_BACKOFF_MS);
  const { resetsAt = 0 } = failure;
  const until = resetsAt > now ? resetsAt : now + backoffMs;
  return { parkedUntil: Math.max(until, earlier?.parkedUntil ?? 0), strikes };
}
