import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, chromium, type Page } from "playwright-core";
import { findProgram } from "../../src/process/find-program.ts";
import type { Server } from "../support/server.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const DESKTOP = { width: 1280, height: 832 };
export const PHONE = { width: 390, height: 800 };

export function launchBrowser() {
  const executablePath = findProgram("chromium");
  if (executablePath === undefined) throw new Error("These tests need `chromium` on PATH.");
  // With no graphics card, Chromium would emulate one in a process of its own.
  const args = ["--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"];
  return chromium.launch({ executablePath, args });
}

/** Times of another day are shown with their date, so the browser's clock reads the same hour whenever it runs. */
function findEveningZone() {
  const hoursBehind = ((new Date().getUTCHours() - 21 + 36) % 24) - 12;
  return `Etc/GMT${hoursBehind < 0 ? "" : "+"}${hoursBehind}`;
}

/** Signs in by the link of `pawl ui`. `faults` gathers script errors, breaches of the policy and outside requests. */
export async function openDashboard(browser: Browser, server: Server) {
  const context = await browser.newContext({
    ...{ viewport: DESKTOP, locale: "en-GB", reducedMotion: "reduce" },
    timezoneId: findEveningZone(),
  });
  context.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 0));
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(server.url)) faults.push(`request to ${request.url()}`);
  });
  await page.exposeFunction("noteFault", (fault: string) => faults.push(fault));
  await page.addInitScript(
    `addEventListener("securitypolicyviolation", (event) => noteFault(event.violatedDirective))`,
  );
  const link = await server.link();
  await page.goto(link);
  await page.getByRole("navigation", { name: "Sections" }).waitFor();
  return { page, faults, link };
}

/** Goes to a page, and waits until it shows this text and loads nothing more. */
export async function visit(page: Page, path: string, text: string) {
  // By way of a blank page, as the last one may show the same text.
  await page.evaluate('location.hash = "#/nowhere"');
  await page.getByRole("heading", { name: "No such page" }).waitFor();
  await page.evaluate(`location.hash = ${JSON.stringify(`#/${path}`)}`);
  await page.locator("main").getByText(text).first().waitFor();
  await page.getByRole("progressbar").first().waitFor({ state: "detached" });
}

const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
// Most of axe's time goes into the rules about colour.
const RULES = {
  all: {},
  colour: { runOnly: COLOUR_RULES },
  structure: { rules: Object.fromEntries(COLOUR_RULES.map((rule) => [rule, { enabled: false }])) },
};

/** Axe's serious and critical findings. */
export async function findBarriers(page: Page, rules: keyof typeof RULES = "all", within = "html") {
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(AXE);
  const options = { resultTypes: ["violations"], preload: false, selectors: false, ...RULES[rules] };
  const found = `axe.run("${within}", ${JSON.stringify(options)}).then((all) => all.violations)`;
  return (await page.evaluate(found))
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
