import type { Config } from "../../config/config-schema.ts";
import { loadConfig } from "../../config/load-config.ts";
import { InputError } from "../../core/errors.ts";
import type { Authority } from "../../windows/authority.ts";
import { type AuthoritySettings, settleAuthority } from "../../windows/authority-settings.ts";
import type { Session } from "../session.ts";

/** Who a request says that it is for. What it leaves out is taken to be this repository's. */
export interface Caller {
  agentId?: string;
  scope?: string;
}

export type Component = "preparation" | "liveness" | "cadence";

export interface OpenAuthority extends Authority {
  config: Config;
}

/** Refuses a foreign caller, then a component that is switched off. Only after that is the journal opened. */
export async function openAuthority(
  session: Session,
  caller: Caller,
  ...needs: Component[]
): Promise<OpenAuthority> {
  const config = await loadConfig(session.place.root);
  const settings = settleAuthority(config.windows);
  refuseForeign(settings, caller);
  for (const component of needs.filter((each) => !settings[each].enabled)) {
    const fix = `Set windows.${component}.enabled to true in .pawl/config.yaml.`;
    throw new InputError({ message: `The ${component} component is switched off.`, fix }, "disabled");
  }
  return {
    get journal() {
      return session.journal;
    },
    places: session.places,
    config,
    settings,
    now: Date.now,
  };
}

export function refuseForeign(settings: Pick<AuthoritySettings, "agentId" | "scope">, caller: Caller): void {
  for (const key of ["agentId", "scope"] as const) {
    if ((caller[key] ?? settings[key]) === settings[key]) continue;
    const message = `The ${key} here is "${settings[key]}", not "${caller[key]}".`;
    throw new InputError(
      { message, fix: `Leave it out, or set windows.${key} in .pawl/config.yaml.` },
      "forbidden",
    );
  }
}
