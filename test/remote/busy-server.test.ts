import { ActivityExecutionFailedError } from "@temporalio/client";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { listWorkers } from "../../src/remote/roster.ts";
import { NO_PATIENCE, Server } from "../../src/remote/temporal/server.ts";

async function connect() {
  const link = { address: inject("temporal"), namespace: "default", taskQueue: "busy" };
  const server = await Server.connect(link, NO_PATIENCE);
  onTestFinished(() => server.close());
  return server;
}

test("a command that waits for no absent server still repeats a call that a busy one refuses", async () => {
  const server = await connect();
  const busy = Object.assign(new Error("RESOURCE_EXHAUSTED"), { code: 8 });
  expect(await server.ask(vi.fn().mockRejectedValueOnce(busy).mockResolvedValue("done"))).toBe("done");
  await expect(server.ask(() => Promise.reject(busy))).rejects.toThrow("does not answer");
});

test("before a decision, a worker that missed its turn gets a longer one", async () => {
  const server = await connect();
  const worker = { name: "w1", jobs: 1, labels: [], agents: [], tasks: [] };
  const { workflowService, activity } = server.client;
  vi.spyOn(workflowService, "describeTaskQueue").mockResolvedValue({ pollers: [{ identity: "w1" }] });
  vi.spyOn(activity, "execute").mockImplementation(async (_name, { scheduleToStartTimeout }) => {
    if (scheduleToStartTimeout < 10_000) throw new ActivityExecutionFailedError("Not picked up");
    return worker;
  });
  expect([await listWorkers(server), await listWorkers(server, { insists: true })]).toEqual([[], [worker]]);
});
