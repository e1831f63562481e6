import { expect, onTestFinished, test, vi } from "vitest";
import { Coprocess } from "../../src/process/coprocess.ts";

test("an idle coprocess exits, and the next request starts another", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const shell = new Coprocess(["/bin/sh"]);
  const askPid = (script = "") => shell.ask(`${script}echo $$\n`, "\n");
  const first = await askPid();
  vi.advanceTimersByTime(4000);
  expect(await askPid()).toBe(first);

  vi.advanceTimersByTime(5000);
  // The first one's end must not be taken for that of the second.
  expect(await askPid(`while test -e /proc/${first}; do sleep 0.02; done; `)).not.toBe(first);
});
