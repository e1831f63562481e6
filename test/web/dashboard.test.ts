import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { findProgram } from "../../src/process/find-program.ts";
import { configOf } from "../e2e/queues/support.ts";
import { planOf, test, until, WRITE } from "../support/project.ts";
import { startServer } from "../support/server.ts";
import { DESKTOP, findBarriers, launchBrowser, openDashboard, PHONE, visit } from "./browser.ts";
import { stageScene } from "./scene.ts";

const HOSTILE = '<img src=x onerror="document.title=1"><b>bold</b>';

/** A folder for pictures of every page. `npm run screenshots` sets it. */
const { SCREENSHOTS } = process.env;

/** These pages hold every tone. The contrast of the others is checked when they are photographed. */
const EVERY_COLOUR = ["run", "gate-approval", "window"];

async function photograph(page: Page, name: string, fullPage = true) {
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage });
}

// One for all, as starting it costs more than a test.
let browser: Browser;
describe.concurrent.runIf(findProgram("chromium"))("the dashboard", () => {
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test("every page is accessible in both themes, fits a phone, and keeps to the policy", async ({
    project,
    expect,
  }) => {
    if (SCREENSHOTS) project.env.PACE = "2";
    const { server, pages } = await stageScene(project, () => startServer(project));
    const { page, faults } = await openDashboard(browser, server);

    for (const [name, path, words] of pages) {
      await page.setViewportSize(DESKTOP);
      await visit(page, path, words);
      const hasColours = SCREENSHOTS !== undefined || EVERY_COLOUR.includes(name);
      // The frame is the same on every page.
      const within = name === "run" ? "html" : "main";
      expect.soft(await findBarriers(page, hasColours ? "all" : "structure", within), name).toEqual([]);
      await photograph(page, `${name}-light`);
      if (name === "run") await photograph(page, "run-first-screen", false);

      if (hasColours) {
        await page.emulateMedia({ colorScheme: "dark" });
        expect.soft(await findBarriers(page, "colour"), name).toEqual([]);
        await photograph(page, `${name}-dark`);
        await page.emulateMedia({ colorScheme: "light" });
      }

      await page.setViewportSize(PHONE);
      expect.soft(await page.evaluate("document.documentElement.scrollWidth"), name).toBe(PHONE.width);
      await photograph(page, `${name}-phone`);
    }

    const [, duty, charter] = pages.find(([name]) => name === "window");
    await visit(page, duty, charter);
    expect(await page.locator(".charter [aria-current=true]").textContent()).toBe("Report every 2 hours.");

    await visit(page, pages[0][1], "Slot 2");
    // An update holds only the tasks at work, and the page keeps the rest.
    await page.waitForResponse((response) => response.request().postData()?.includes('"after"') === true);
    await page.getByRole("button", { name: "Cancel run" }).click();
    expect(await page.locator("tbody tr").count()).toBe(7);
    await photograph(page, "dialog-phone", false);
    await page.getByRole("button", { name: "Cancel the run" }).click();
    await page.locator(".heading").getByText("canceled", { exact: true }).waitFor();
    expect(faults).toEqual([]);
    await page.close();
  }, 300_000);

  test("follows a live run, takes an answer, and shows the task land", async ({ project }) => {
    const files = { hostile: `${HOSTILE}\n`, hidden: "a\u202eb\u{e0041}c\n" };
    project.init({ "plan.md": planOf([{ title: `Greet ${HOSTILE}` }]), ...files });
    const server = await startServer(project);
    const { page, faults, link } = await openDashboard(browser, server);
    const shown = (text: string) => page.locator("main").getByText(text).first().waitFor();
    expect(page.url()).toBe(`${server.url}/`);
    await shown("Nothing is running");

    const question = JSON.stringify({ question: `Which greeting? ${HOSTILE}` });
    const runner = project.startRun(`
      if [ "$PAWL_ATTEMPT" = 1 ]; then
        echo first words; await talk; cat hostile; await ask; echo '${question}' > "$PAWL_REPORT_FILE"
      else
        grep -o 'Say hello' "$PAWL_PROMPT_FILE" | cat - hostile hidden > 1.txt
      fi`);
    await page.getByRole("link", { name: "plan.md" }).click();
    await page.getByRole("region", { name: "Task graph" }).getByRole("link", { name: "running" }).click();
    const transcript = page.getByRole("region", { name: "Transcript" });
    await transcript.getByText("first words").waitFor();
    project.release("talk");
    await transcript.getByText(HOSTILE).waitFor();

    // With only a gate left, the runner exits. The answer starts it again.
    project.release("ask");
    expect((await runner.ended).code).toBe(3);
    await page.keyboard.type("gg");
    await page.getByRole("heading", { name: "Gates" }).waitFor();
    await shown(`Which greeting? ${HOSTILE}`);
    await page.getByLabel("Then let the work carry on").waitFor();
    await page.getByLabel("Your words", { exact: true }).fill("Say hello");
    await page.getByRole("button", { name: "Send answer" }).click();
    await page.getByRole("link", { name: "Task 1" }).click();
    await page.locator(".heading").getByText("landed").waitFor();
    await page.getByRole("link", { name: "diff" }).click();
    await page.locator(".line-added").getByText(HOSTILE).waitFor();
    expect(await page.locator(".line-added").last().textContent()).toContain("a‹U+202E›b‹U+E0041›c");
    expect(project.git("show", "main:1.txt")).toContain("Say hello");
    expect(await page.locator("main img, main b").count()).toBe(0);
    expect(await page.title()).toBe(`Greet ${HOSTILE} · Pawl`);

    await page.getByRole("link", { name: "plan.md" }).click();
    const saving = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save report" }).click();
    expect(readFileSync(await (await saving).path(), "utf8")).toContain("plan.md: success");
    await page.goBack();

    // It says when the server is away, and finds it again with no reload.
    await server.stop();
    await shown("The server does not answer");
    await startServer(project, { flags: ["--port", String(server.port)] });
    await page.getByText("Live", { exact: true }).waitFor();

    // A deep link survives a reload. The link that signed this browser in signs in no other.
    await page.reload();
    await page.locator(".line-added").getByText("Say hello").waitFor();
    const stranger = await browser.newPage();
    await stranger.goto(link);
    await stranger.getByText("This link was used already").waitFor();
    expect(await findBarriers(stranger)).toEqual([]);
    await stranger.close();
    expect(faults).toEqual([]);
    await page.close();
  });

  test("pages through a long transcript, amends a task, and lands it on approval", async ({ project }) => {
    const agent = `if [ "$PAWL_ATTEMPT" = 1 ]; then echo begun; sleep 600; fi; ${WRITE}`;
    project.init(configOf(agent, { queues: { default: { approval: true, land: true } } }));
    await project.pawl("queue", "add", "--message", "Write the file");
    const worker = project.start(["queue", "run"]);
    const server = await startServer(project);
    const { page, faults } = await openDashboard(browser, server);
    const run = await until(async () => (await server.call("overview")).body.running[0]?.id);
    await visit(page, `runs/${run}/tasks/q1/transcript`, "begun");

    const log = join(project.root, ".git/pawl/runs", run, "tasks/q1/1.1/output.log");
    appendFileSync(
      log,
      Array.from({ length: 100_000 }, (_, index) => `${"-".repeat(60)} ${index}.\n`).join(""),
    );
    const transcript = page.getByRole("region", { name: "Transcript" });
    await transcript.getByText(" 99999.").waitFor();
    await page.getByRole("button", { name: "Start" }).click();
    await transcript.getByText("begun").waitFor();
    await until(async () => {
      await transcript.evaluate((view) => view.scrollBy(0, 1e6));
      return !(await transcript.textContent()).includes("begun");
    });
    const held = (await transcript.locator(".entry-output").allTextContents()).join("\n");
    expect(readFileSync(log, "utf8").includes(held)).toBe(true);
    expect(held.length).toBeLessThan(300_000);

    await page.getByRole("button", { name: "Amend" }).click();
    await page.getByLabel("What should change?").fill("Be brief");
    expect(await findBarriers(page, "all", "dialog")).toEqual([]);
    await page.getByRole("button", { name: "Amend the contract" }).click();
    await worker.ended;
    expect(project.lines("prompt-q1").join("\n")).toContain("Be brief");

    await page.getByLabel("Then let the work carry on").waitFor();
    await page.getByRole("radio", { name: "approve" }).check();
    await page.getByRole("button", { name: "Send answer" }).click();
    await page.locator(".heading").getByText("landed").waitFor();
    expect(project.landed()).toEqual(["q1"]);
    expect(faults).toEqual([]);
    await page.close();
  });
});
