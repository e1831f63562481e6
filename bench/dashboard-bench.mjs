import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { Arena, PAWL } from "./arena.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { median } from "./measure.mjs";

const ROUNDS = 7;

/** Medians in seconds, in a real browser, on a real run of that many tasks, one of which has a transcript that large. */
export async function measureDashboard({ tasks, transcriptMb }) {
  const arena = new Arena(50);
  const { command } = CONTENDERS.pawl(arena, { jobs: 4, sleeps: Array(tasks).fill(0) });
  arena.seal();
  const { id } = JSON.parse(arena.run(...command, "--json"));
  writeTranscript(join(arena.root, ".git/pawl/runs", id, "tasks/1/1.1/output.log"), transcriptMb);

  const server = spawn(process.execPath, [PAWL, "serve", "--port", "0", "--json"], {
    cwd: arena.root,
    env: arena.env,
  });
  await once(server.stdout, "data");
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  try {
    const page = await browser.newPage();
    await page.goto(JSON.parse(arena.run("node", PAWL, "ui", "--no-open", "--json")).url);
    await page.locator(".figures").waitFor();
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await page.evaluate(timeOneVisit, { id, tasks }));
    return Object.fromEntries(
      Object.keys(rounds[0]).map((step) => [step, median(rounds.map((round) => round[step])) / 1000]),
    );
  } finally {
    await browser.close();
    server.kill("SIGKILL");
    arena.remove();
  }
}

function writeTranscript(file, megabytes) {
  const content = [
    { type: "text", text: "I will read the module first, and then change it. ".repeat(4) },
    { type: "tool_use", id: "t", name: "Bash", input: { command: "npm test" } },
  ];
  const result = [{ type: "tool_result", tool_use_id: "t", content: "ok ".repeat(200) }];
  const turn = [
    { type: "assistant", message: { content } },
    { type: "user", message: { content: result } },
  ];
  writeFileSync(
    file,
    Buffer.alloc(megabytes * 1e6, turn.map((record) => `${JSON.stringify(record)}\n`).join("")),
  );
}

/** Runs in the page. Each step is timed from the action to the frame after the one that shows its result. */
async function timeOneVisit({ id, tasks }) {
  const frame = () => new Promise(requestAnimationFrame);
  const all = (selector) => document.querySelectorAll(selector);
  async function time(act, isShown) {
    const began = performance.now();
    act();
    while (!isShown()) await frame();
    await frame();
    return performance.now() - began;
  }
  const go = (path) => () => location.assign(`#/${path}`);
  const set = (selector, value, event) => () =>
    Object.assign(all(selector)[0], { value }).dispatchEvent(new Event(event));

  const run = await time(go(`runs/${id}`), () => all(".cells a").length === tasks && all(".bar").length > 0);
  const filter = await time(
    set("[type=search]", `JOB-${tasks}-`, "input"),
    () => all("tbody tr").length === 1,
  );
  const transcript = await time(go(`runs/${id}/tasks/1/transcript`), () => all(".entry-message").length > 0);
  const [leaf] = all(".leaf");
  const jump = await time(set("[type=range]", 50, "change"), () => !leaf.isConnected);
  const scrolls = [];
  for (let step = 0; step < 120; step++)
    scrolls.push(
      await time(
        () => all(".pager-view")[0].scrollBy(0, 300),
        () => true,
      ),
    );
  const home = await time(go(""), () => all(".figures").length > 0);
  return { home, run, filter, transcript, jump, slowestFrame: Math.max(...scrolls) };
}
