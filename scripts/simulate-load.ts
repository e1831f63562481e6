// Prints what the engine's pure core costs per task, with commands that succeed at once.
// npx esbuild scripts/simulate-load.ts --bundle --platform=node --log-level=error | node
import { Bench } from "../test/engine/decide/bench.ts";
import { specOf } from "../test/engine/decide/specs.ts";

const SIZES = [100, 1000, 10_000];
const TASKS_PER_FIGURE = 10_000;

const SHAPES = {
  independent: (index: number) => ({ files: [`${index}.txt`] }),
  chain: (index: number) => ({ needs: index === 0 ? [] : [String(index - 1)] }),
  "waves of 10": (index: number) => ({ wave: Math.floor(index / 10) }),
  // The one shape whose cost still grows: each decision passes over every task that waits for the file.
  "one shared file": () => ({ files: ["shared.txt"] }),
};

function microsecondsPerTask(shape: (index: number) => object, size: number): number {
  const specs = Array.from({ length: size }, (_, index) => specOf(String(index), shape(index)));
  const started = performance.now();
  for (let done = 0; done < TASKS_PER_FIGURE; done += size) {
    const { outcome } = new Bench(specs).runToEnd();
    if (outcome !== "success") throw new Error(`The run ended ${outcome}.`);
  }
  return Math.round(((performance.now() - started) * 1000) / TASKS_PER_FIGURE);
}

// Until the compiler has warmed up, the first figure would be too high.
microsecondsPerTask(SHAPES.independent, 100);
console.log(`Microseconds per task, at ${SIZES.join(", ")} tasks`);
for (const [name, shape] of Object.entries(SHAPES)) {
  console.log(`${name}: ${SIZES.map((size) => microsecondsPerTask(shape, size)).join(", ")}`);
}
