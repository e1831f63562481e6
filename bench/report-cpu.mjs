// Loaded into a coordinator, and only there. At exit it writes the CPU time that it and its git commands took.
import { readFileSync, writeFileSync } from "node:fs";

const MS_PER_TICK = 10;

/** Its own time, that of the children it has waited for, and the same for those still alive. */
function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  return [...fields.slice(11, 15).map(Number), ...children.map(ticksOf)].reduce((sum, ticks) => sum + ticks);
}

process.on("exit", () => {
  const cost = { cpuMs: ticksOf(process.pid) * MS_PER_TICK, peakMb: process.resourceUsage().maxRSS / 1024 };
  writeFileSync("../cost.json", JSON.stringify(cost));
});
