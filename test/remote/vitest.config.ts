import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import quick from "../../vitest.config.ts";

// `npm test` runs these with the local executor. Here they run unchanged, on a worker.
const SCENARIOS = ["repairs", "merge-queue", "agents/reviewer", "agents/spending"];

// Each test is several processes, and all of them share the cores with the one server.
const limits = { maxWorkers: 2, maxConcurrency: 2, testTimeout: 300_000, retry: quick.test?.retry };

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: {
    silent: "passed-only",
    globalSetup: "test/remote/start-server.ts",
    projects: [
      { test: { ...limits, name: "workers", include: ["test/remote/*.test.ts"] } },
      {
        test: {
          ...limits,
          name: "scenarios",
          include: SCENARIOS.map((name) => `test/e2e/${name}.test.ts`),
          setupFiles: "test/remote/place-on-worker.ts",
        },
      },
    ],
  },
});
