import { defaultExclude, defineConfig } from "vitest/config";

// These need a Temporal server: `npm run test:remote`.
const REMOTE = "test/remote/**";
// These mock no module and leave no global changed. Sharing a worker's modules halves their cost.
const STATELESS = "test/{config,gates,outbox,plans,projects,queues}/**/*.test.ts";

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "stateless", include: [STATELESS], isolate: false } },
      {
        extends: true,
        test: {
          name: "isolated",
          include: ["test/**/*.test.ts"],
          exclude: [...defaultExclude, REMOTE, STATELESS],
        },
      },
    ],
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
