import type { WindowsConfig } from "../config/window-schema.ts";
import { HOUR, MINUTE, SECOND } from "../core/duration.ts";

type Settled<Key extends keyof WindowsConfig> = Required<NonNullable<WindowsConfig[Key]>>;

/** The config's `windows`, with its defaults. Durations are in milliseconds. */
export interface AuthoritySettings {
  agentId: string;
  scope: string;
  admission: Settled<"admission">;
  preparation: Settled<"preparation">;
  liveness: Settled<"liveness">;
  cadence: Settled<"cadence">;
}

export function settleAuthority(config: WindowsConfig = {}): AuthoritySettings {
  return {
    agentId: config.agentId ?? "pawl",
    scope: config.scope ?? "window-lifecycle",
    admission: { observers: 0, reaffirmations: [], ...config.admission },
    preparation: { enabled: true, limit: 4 * HOUR, continuations: 40, ...config.preparation },
    liveness: {
      enabled: true,
      sampleEvery: 30 * SECOND,
      heartbeat: 90 * SECOND,
      workEvery: 30 * MINUTE,
      recoveryLimit: 15 * MINUTE,
      replenishAfter: 30 * MINUTE,
      ...config.liveness,
    },
    cadence: {
      enabled: true,
      receiptEvery: 30 * MINUTE,
      grace: 5 * MINUTE,
      reportEvery: 3 * HOUR,
      ...config.cadence,
    },
  };
}
