import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test } from "../support/project.ts";
import { startServer } from "../support/server.ts";
import { DESKTOP, findBarriers, launchBrowser, openDashboard, PHONE, visit } from "./browser.ts";
import { stageScene } from "./scene.ts";

/** A folder for pictures of every page. `npm run screenshots` sets it. */
const { SCREENSHOTS } = process.env;

/** Only the colours differ in the dark theme, and these pages hold them all. */
const EVERY_COLOUR = ["run", "gate-approval", "window"];

test("every page is accessible in both themes, fits a phone, and keeps to the policy", async ({
  project,
}) => {
  if (SCREENSHOTS) project.env.PACE = "2";
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { server, pages } = await stageScene(project, () => startServer(project));
  const { page, faults } = await openDashboard(browser, server);

  async function photograph(name: string, fullPage = true) {
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage });
  }
  for (const [name, path, words] of pages) {
    await page.setViewportSize(DESKTOP);
    await visit(page, path, words);
    // The frame is the same on every page.
    expect.soft(await findBarriers(page, undefined, name === "home" ? "html" : "main"), name).toEqual([]);
    await photograph(`${name}-light`);
    if (name === "window")
      expect(await page.locator(".charter [aria-current=true]").textContent()).toBe("Report every 2 hours.");
    if (name === "run") await photograph("run-first-screen", false);

    if (SCREENSHOTS || EVERY_COLOUR.includes(name)) {
      await page.emulateMedia({ colorScheme: "dark" });
      expect.soft(await findBarriers(page, ["color-contrast", "link-in-text-block"]), name).toEqual([]);
      await photograph(`${name}-dark`);
      await page.emulateMedia({ colorScheme: "light" });
    }

    await page.setViewportSize(PHONE);
    expect.soft(await page.evaluate("document.documentElement.scrollWidth"), name).toBe(PHONE.width);
    await photograph(`${name}-phone`);
  }

  await visit(page, pages[0][1], "Slot 2");
  await page.getByRole("button", { name: "Cancel run" }).click();
  await photograph("dialog-phone", false);
  await page.getByRole("button", { name: "Cancel the run" }).click();
  await page.locator(".heading").getByText("canceled", { exact: true }).waitFor();
  expect(faults).toEqual([]);
}, 300_000);
