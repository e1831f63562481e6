import { expect } from "vitest";
import { test } from "../../support/project.ts";

test("--notify finds a sink that only the task's remembered --config file has", async ({ project }) => {
  const settings = {
    agent: { name: "command", command: 'echo done > "$PAWL_TASK_ID.txt"' },
    sinks: { chat: { type: "command", command: 'echo sent >> "$OUT/chat"' } },
  };
  project.init({ "own.json": JSON.stringify(settings) });
  expect((await project.pawl("queue", "run", "--notify")).stderr).toContain("no sink to send to");
  await project.pawl("queue", "add", "--message", "With no check", "--config", "own.json");
  await project.pawl("queue", "add", "--message", "Sound", "--check", "true", "--config", "own.json");

  expect((await project.pawl("queue", "run", "--notify", "other")).stderr).toContain(
    'No sink is for the channel "other"',
  );
  expect((await project.json("queue", "run", "--notify")).outcome).toBe("blocked");
  expect((await project.json("queue", "run", "--notify", "chat")).outcome).toBe("ready_to_apply");
  expect(project.lines("chat")).toContain("sent");
});
