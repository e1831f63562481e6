import { InputError } from "../../core/errors.ts";
import { fenced, section } from "../../engine/attempts/prompt-parts.ts";
import { parsePlan } from "../read-plan.ts";

const TRIES = 3;

const FORM = `# A short title

What every task needs to know: the goal, the design, the conventions.

### Task 1: What it achieves

**Blocked by:** none
**Files:** \`src/example.ts\`, \`test/example.test.ts\`
**Contract:** What must be true when it is done.
**Acceptance:** \`a command that fails before the task and passes after it\``;

export interface Draft {
  text: string;
  /** Absent when it is sound. */
  problems?: string;
}

export interface Commission {
  brief: string;
  /** The name that the plan will have. */
  name: string;
  checkout: string;
  /** The repository's checks, which run for every task anyway. */
  checks: string[];
  /** Puts a prompt to the agent, and returns its reply. */
  ask(prompt: string): Promise<string>;
}

/** Has an agent draft a plan, and sends it back with the reader's complaints until it is sound. */
export async function draftPlan(commission: Commission): Promise<Draft> {
  let rejected: Draft = { text: "" };
  for (let tries = 0; tries < TRIES; tries++) {
    const text = extractPlan(await commission.ask(buildPrompt(commission, rejected)));
    try {
      await validate(text, commission);
      return { text };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      rejected = { text, problems: error.message };
    }
  }
  return rejected;
}

function buildPrompt({ brief, checks }: Commission, rejected: Draft): string {
  const parts = [
    "Study the repository in the current folder, and write a plan for the brief below. Change no file.",
    "Coding agents will do its tasks unattended, in parallel wherever `Blocked by` allows. Each task becomes one commit and must leave the tests passing. Give each task its files, the tasks that it is blocked by, and a command that verifies it and then exits.",
    section("Brief", brief),
    section("Checks that run for every task anyway", checks.join("\n")),
    section("Form", fenced(FORM)),
    rejected.problems &&
      section(
        "Your last draft, and what is wrong with it",
        `${fenced(rejected.text)}\n\n${rejected.problems}`,
      ),
    "Reply with the whole plan between a line <plan> and a line </plan>, in under 15,000 characters.",
  ];
  return parts.filter(Boolean).join("\n\n");
}

function extractPlan(reply: string): string {
  const tagged = /^<plan>\s*$([\s\S]*)^<\/plan>/m.exec(reply)?.[1] ?? reply;
  const unfenced = /^(`{3,})\w*\n([\s\S]*)\n\1$/.exec(tagged.trim())?.[2] ?? tagged;
  return `${unfenced.trim()}\n`;
}

async function validate(text: string, { name, checkout }: Commission): Promise<void> {
  const plan = await parsePlan(text, name, { checkout });
  const problems = plan.tasks.flatMap(({ id, line, contract }) => {
    const lacks = [
      ...(contract.files.length === 0 ? ["Files"] : []),
      ...(contract.checks.length === 0 ? ["Acceptance"] : []),
    ];
    if (contract.manual || lacks.length === 0) return [];
    return {
      file: name,
      line,
      message: `Task ${id} has no usable ${lacks.join(" or ")}.`,
      fix: "Add it, as in the form.",
    };
  });
  if (problems.length > 0) throw new InputError(problems);
}
