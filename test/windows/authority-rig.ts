import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../../src/config/places.ts";
import type { WindowsConfig } from "../../src/config/window-schema.ts";
import { sha256 } from "../../src/core/digest.ts";
import type { CharterPackage } from "../../src/windows/admission/admission-record.ts";
import { settleAuthority } from "../../src/windows/authority-settings.ts";
import { rigOf } from "../outbox/rig.ts";

/** The outbox's rig, as the home of a window's authorities. */
export function authorityOf(sinks: Record<string, object> = {}, config: WindowsConfig = {}) {
  const rig = rigOf(sinks);
  const at = (name: string) => join(rig.folder, name);
  const places: Places = {
    state: rig.folder,
    journal: at("journal.db"),
    workspaces: at("workspaces"),
    ports: at("ports"),
    operator: at("operator"),
  };
  mkdirSync(at("files"));
  const write = (name: string, text: string) => {
    writeFileSync(at(`files/${name}`), text);
    return at(`files/${name}`);
  };
  return {
    ...rig,
    places,
    settings: settleAuthority(config),
    now: () => rig.clock.now,
    deliver: () => rig.drain(10),
    write,
    /** The same journal, under another machine's key. */
    elsewhere: { ...places, operator: at("other-operator") },
    packageOf(text: string, name = "charter.md"): CharterPackage {
      const source = {
        path: write(name, text),
        role: "charter",
        sha256: sha256(text),
        bytes: text.length,
      } as const;
      return { digest: sha256(`package ${text}`), sources: [source] };
    },
  };
}
