import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// `npm test` runs these with the local executor. Here they run unchanged, on a worker.
const SCENARIOS = ["repairs", "merge-queue", "agents/reviewer", "agents/spending"];

const limits = { maxWorkers: 2, maxConcurrency: 3, testTimeout: 240_000, hookTimeout: 120_000 };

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
