import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { item, requirement, specOf } from "../projects/specs.ts";
import { type Project, planOf, until } from "../support/project.ts";
import type { Server } from "../support/server.ts";

const AGENT = fileURLToPath(new URL("scene-agent.sh", import.meta.url));

// Between two questions to the server, each of which costs it more than a look at a file.
const REST_MS = 150;

const LINT = `#!/bin/sh
echo "Checking $(ls src | wc -l) files"
! grep -rn TODO src || { echo "lint: unfinished work"; exit 1; }
`;

const CART = `export function totalOf(cart) {
  return cart.lines.reduce((sum, line) => sum + line.price, 0);
}
`;

function tasksOf(rows: [title: string, name: string, needs?: string][]) {
  return planOf(
    rows.map(([title, name, needs]) => ({
      title,
      needs,
      files: [`src/${name}.js`],
      check: `test -s src/${name}.js`,
      text: "Keep every amount in cents, and leave the public functions of the cart as they are.",
    })),
  );
}

const FILES = {
  "src/cart.js": CART,
  "lint.sh": LINT,
  "check-links.sh": "#!/bin/sh\necho 'All 212 links answer.'\n",
  "audit.sh": `#!/bin/sh\ntest ! -e "$OUT/expired" || { echo "The registry refused the token."; exit 1; }\n`,
  ".pawl/config.yaml": JSON.stringify({
    agent: { command: `sh ${AGENT}`, format: "claude" },
    checks: ["./lint.sh"],
    review: "never",
    queues: { support: { approval: true } },
  }),
  "charter.md": `# Night shift

The café’s shop stays open while we work. The window lasts 8 hours.

- Before start, run \`./check-links.sh\`.
- Report every 2 hours.
- \`./audit.sh\` should pass every 3 hours.
- Never touch \`lint.sh\`.
- I approve before close.
`,
  "checkout.md": tasksOf([
    ["Price a cart", "pricing"],
    ["Apply discount codes", "discounts", "Task 1"],
    ["Add sales tax", "tax", "Task 1"],
    ["Refund an order", "refunds", "Task 1"],
    ["Email a receipt", "receipts", "Task 2, Task 3"],
    ["Accept wallets", "wallets", "Task 2"],
    ["Export the ledger", "ledger", "Task 4, Task 5"],
  ]),
  "catalogue.md": tasksOf([
    ["Search by name", "search"],
    ["Import the old catalogue", "legacy-import"],
    ["Redirect old addresses", "redirects", "Task 2"],
  ]),
  ".pawl/projects/shipping.yaml": specOf({
    outcome: "Customers see a shipping price before they pay, and can track each parcel.",
    scope: { in: ["rates", "tracking"], out: ["returns"] },
    requirements: [
      requirement("R1", ["rates"], "test -s src/rates.js", { text: "Every cart gets a shipping rate" }),
      requirement("R2", ["rates"], "echo '0 of 3 carriers answer'; test -s src/tracking.js", {
        text: "A parcel can be tracked with each carrier",
      }),
    ],
    backlog: [item("rates", { title: "Look up rates in src/rates.js", checks: ["test -s src/rates.js"] })],
    followUps: 0,
  }),
};

/** A night's work in a small shop, with something of every kind. One run is still going. */
export async function stageScene(project: Project, startServer: () => Promise<Server>) {
  project.root = `${project.top}/shop`;
  project.init(FILES);
  const message = "Count each line's quantity in the total; see src/rounding.js";
  const [failed] = await Promise.all([
    project.json("run", "catalogue.md"),
    project.pawl("project", "run"),
    project
      .pawl(
        "queue",
        "add",
        "--queue",
        "support",
        "--message",
        message,
        "--title",
        "Count quantities in the total",
      )
      .then(() => project.pawl("queue", "run", "--queue", "support")),
  ]);
  const server = await startServer();
  const call = async (operation: string, input = {}) => (await server.call(operation, input)).body;
  await call("queue.add", { queue: "support", message: "Show prices with the currency's own symbol" });

  await stageLoops(project, call);

  const { run } = await call("run", { plan: "checkout.md", jobs: 3 });
  await until(async () => {
    await sleep(REST_MS);
    const { tasks, gates } = await call("run.show", { run });
    const hanging = tasks.filter(({ lastAction }) => /npm test -- (receipts|wallets)/.test(lastAction));
    return hanging.length === 2 && gates.length > 0;
  });
  const opened = await call("window.open", { charter: "charter.md" });
  const { duties } = await until(async () => {
    await sleep(REST_MS);
    const window = await call("window.status", { window: opened.id });
    if (window.error) throw new Error(opened.error);
    return window.proved > 0 && window;
  });
  const { gates } = await call("gate.list");
  const gateOf = (kind: string) => gates.find((gate) => gate.kind === kind).id;

  /** Each page's name, its address, and words that it shows once it has loaded. */
  const pages = [
    ["run", `runs/${run}`, "Slot 2"],
    ["home", "", "Should a refund go back"],
    ["gate-approval", `gates/${gateOf("needs-approval")}`, "line.quantity"],
    ["gate-question", `gates/${gateOf("needs-input")}`, "Your words"],
    ["runs", "runs", "catalogue.md"],
    ["run-failed", `runs/${failed.id}`, "Redirect old addresses"],
    ["task-contract", `runs/${run}/tasks/7/contract`, "Keep every amount in cents"],
    ["task-transcript", `runs/${run}/tasks/5`, "The totals add up"],
    ["task-diff", `runs/${run}/tasks/3/diff`, "no sum is ever rounded"],
    ["task-checks", `runs/${run}/tasks/3/checks`, "lint: unfinished work"],
    ["task-judgement", `runs/${failed.id}/tasks/2`, "quarantined:"],
    ["task-lineage", `runs/${run}/tasks/3/lineage`, "Attempt 1.2: revise"],
    ["queues", "queues", "own symbol"],
    ["projects", "projects", "1 of 2 requirements met"],
    ["project", "projects/shipping", "0 of 3 carriers answer"],
    ["loops", "loops", "link-check"],
    ["loop", "loops/dependency-audit", "Risk of"],
    ["windows", "windows", "charter.md"],
    [
      "window",
      `windows/${opened.id}/${duties.find(({ statement }) => statement.startsWith("Report")).id}`,
      "stays open",
    ],
    ["missing", "runs/nothing", "There is no run"],
  ];
  return { server, pages };
}

async function stageLoops(project: Project, call) {
  const loops = [
    {
      name: "link-check",
      every: "1h",
      command: "./check-links.sh",
      intent: "Finds dead links in the shop's pages.",
    },
    {
      name: "dependency-audit",
      every: "24h",
      command: "./audit.sh",
      intent: "Finds packages with known flaws.",
    },
  ];
  for (const loop of loops) await call("loop.add", loop);
  await Promise.all(loops.map(({ name }) => project.pawl("loop", "run", name)));
  project.release("expired");
  await project.pawl("loop", "run", "dependency-audit");
}
