import { spawn } from "node:child_process";
import { inheritedEnvironment } from "../process/environment.ts";
import { printProgress } from "./output.ts";

export function openBrowser(url: string): void {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  // The browser and all that it starts have no business with Pawl's tokens.
  spawn(program, [url], { env: inheritedEnvironment(), detached: true, stdio: "ignore" })
    .on("error", () => printProgress(`${program} could not be started. Open the link yourself.`))
    .unref();
}
