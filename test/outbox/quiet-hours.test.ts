import { expect, onTestFinished, test, vi } from "vitest";
import { rehearseDrain } from "../../src/app/notices/drain-outbox.ts";
import type { Session } from "../../src/app/session.ts";
import { rigOf } from "./rig.ts";

test("a drain says when the quiet hours that hold a notice end", async () => {
  const rig = rigOf({ night: { type: "command", command: "true", quietHours: "22:00-07:00 UTC" } });
  rig.queue({ channel: "night" }, {});
  onTestFinished(() => void vi.useRealTimers());
  const reasonAt = async (time: string) => {
    vi.setSystemTime(time);
    return (await rehearseDrain({ journal: rig.journal } as Session, rig.router, {}))[0].reason;
  };

  expect(await reasonAt("2030-01-01T23:00Z")).toBe('The sink "night" is quiet until 2030-01-02T07:00:00Z');
  expect(await reasonAt("2030-01-02T08:00Z")).toBeUndefined();
});
