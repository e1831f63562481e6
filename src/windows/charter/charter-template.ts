import type { Surroundings } from "./surroundings.ts";
import { asCode } from "./wording.ts";

/** A first charter, which compiles as it is. `plan` is relative to the root. */
export function charterTemplate({ checks, paths }: Surroundings, plan: string | undefined): string {
  const migrations = paths.find((path) => /(?:^|\/)migrations\/$/.test(path));
  const duties = [
    plan === undefined ? "The window lasts 12 hours." : `For the next 12 hours run the plan ${asCode(plan)}.`,
    "Report every 3 hours.",
    ...(migrations === undefined ? [] : [`Never touch ${asCode(migrations)}.`]),
    ...checks.map((check) => `Run ${asCode(check)} after each landing.`),
    "I approve before close.",
  ];
  return `# Charter

<!--
Each sentence below is a duty. "Must", "never" and plain commands cannot be waived; "should" can.
See how Pawl reads them with \`pawl window explain\`. Other forms:

  Before start, run \`make build\`.
  The agent should update \`NOTES.md\` every 2 hours.
  \`make lint\` must always pass.
  Never touch \`db/schema.sql\`.
  The agent must recite \`TENETS.md\` at start and close.
-->

${duties.map((duty) => `- ${duty}`).join("\n")}
`;
}
