import { expect, test } from "vitest";
import { tryLock } from "../../src/journal/lock.ts";
import { TickSerializer, tickLockFile } from "../../src/windows/tick-serializer.ts";
import { until } from "../support/project.ts";
import { authorityOf } from "./authority-rig.ts";

function setUp() {
  const { places } = authorityOf();
  const serializer = new TickSerializer<number>();
  const running: { resolve(): void; reject(error: Error): void }[] = [];
  const evaluate = () =>
    new Promise<number>((resolve, reject) => {
      const number = running.length + 1;
      running.push({ resolve: () => resolve(number), reject });
    });
  const fileOf = (window: string) => tickLockFile(places, "test", window);
  return { running, fileOf, tick: (window = "w") => serializer.run(fileOf(window), evaluate) };
}

test("one tick runs, one waits, and later callers share the waiting one", async () => {
  const { running, tick } = setUp();
  const first = tick();
  await until(() => running.length === 1);
  const later = [tick(), tick(), tick()];
  const ofAnotherWindow = tick("other");
  await until(() => running.length === 2);

  for (const each of running) each.resolve();
  await until(() => running.length === 3);
  running[2].resolve();

  expect(await Promise.all([first, ofAnotherWindow, ...later])).toEqual([1, 2, 3, 3, 3]);
  expect(running).toHaveLength(3);
});

test("a tick that fails does not fail the one that waits", async () => {
  const { running, tick } = setUp();
  const first = tick();
  await until(() => running.length === 1);
  const second = tick();

  running[0].reject(new Error("Broken."));
  await expect(first).rejects.toThrow("Broken.");
  await until(() => running.length === 2);
  running[1].resolve();

  expect(await second).toBe(2);
});

test("a tick waits for whoever else holds its lock", async () => {
  const { running, tick, fileOf } = setUp();
  const lock = tryLock(fileOf("w"));
  const held = tick();
  const free = tick("other");
  await until(() => running.length === 1);
  running[0].resolve();
  expect(await free).toBe(1);
  expect(running).toHaveLength(1);

  lock?.release();
  await until(() => running.length === 2);
  running[1].resolve();
  expect(await held).toBe(2);
});
