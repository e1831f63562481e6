import { InputError } from "../../core/errors.ts";
import { parsePlan } from "../read-plan.ts";
import { type Draft, type Drafter, redraftUntilSound } from "./redraft.ts";

const FORM = `# A short title

What every task needs to know: the goal, the design, the conventions.

### Task 1: What it achieves

**Blocked by:** none
**Files:** \`src/example.ts\`, \`test/example.test.ts\`
**Contract:** What must be true when it is done.
**Acceptance:** \`a command that fails before the task and passes after it\``;

const INSTRUCTIONS = [
  "Coding agents will do its tasks unattended, in parallel wherever `Blocked by` allows. Each task becomes one commit and must leave the tests passing. Give each task its files, the tasks that it is blocked by, and a command that verifies it and then exits.",
];

/** `name` is the name that the plan will have. */
export function draftPlan(drafter: Drafter, brief: string, name: string): Promise<Draft> {
  return redraftUntilSound(drafter, {
    noun: "plan",
    instructions: INSTRUCTIONS,
    brief,
    form: FORM,
    validate: (text) => validate(text, name, drafter.checkout),
  });
}

async function validate(text: string, name: string, checkout: string): Promise<void> {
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
