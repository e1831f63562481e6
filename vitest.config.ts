import { defaultExclude, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need a Temporal server: `npm run test:remote`.
    exclude: [...defaultExclude, "test/remote/**"],
    // End-to-end tests mostly wait on child processes, so more of them than cores can run.
    maxWorkers: 3,
    maxConcurrency: 3,
    // The tests start thousands of Node processes, and one can hang at exit (nodejs/node#54918).
    // Only a time-out is tried again: a failed assertion stays failed.
    retry: { count: 1, condition: /timed out/ },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
