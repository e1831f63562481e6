import type { TestProject } from "vitest/node";
import { DevServer } from "../support/temporal.mjs";

/** One server for all tests that do not kill it. Each has a task queue of its own. */
export default async function setup({ provide }: TestProject) {
  const server = await new DevServer({ inMemory: true }).start();
  provide("temporal", server.address);
  return () => server.remove();
}
