import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram } from "../../../src/process/find-program.ts";
import { planOf, test, WRITE } from "../../support/project.ts";
import { openGates } from "../agents/support.ts";

const SSH_KEYGEN = findProgram("ssh-keygen");

test.skipIf(!SSH_KEYGEN)("signs what lands, and refuses to start when signing fails", async ({ project }) => {
  project.init({ "plan.md": planOf(2) });
  symlinkSync(`${SSH_KEYGEN}`, join(project.top, "tools/ssh-keygen"));
  project.sh(`
    git config commit.gpgSign true; git config gpg.format ssh
    git config user.signingKey "$OUT/key"; git config gpg.ssh.allowedSignersFile "$OUT/signers"`);
  const refused = await project.run(WRITE);
  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain("signing fails");
  expect(project.lines("calls")).toEqual([]);

  project.sh('ssh-keygen -q -t ed25519 -N "" -f "$OUT/key"; echo "* $(cat "$OUT/key.pub")" > "$OUT/signers"');
  expect((await project.run(WRITE)).code).toBe(0);
  expect(project.git("log", "-2", "--format=%G?")).toBe("G\nG");
});

test("pre-commit, from a relative hooks path, refuses and formats before the checks", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ check: "grep HELLO 1.txt" }]),
    ".githooks/pre-commit": `#!/bin/sh
      if git diff --cached | grep -q debugger; then echo "No debugger, please."; exit 1; fi
      for file in $(git diff --cached --name-only); do git show ":$file" | tr a-z A-Z > "$file"; git add "$file"; done`,
  });
  project.git("config", "core.hooksPath", ".githooks");
  const { tasks } = await project.run(
    'if grep -q "No debugger, please"; then echo hello; else echo debugger; fi > 1.txt',
  );

  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["revise"] });
  expect(project.read("1.txt")).toBe("HELLO\n");
});

test("commit-msg may refuse and amend the message, and the trailers stay", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "Task 1", title: "Forbidden words" }]) });
  project.write({
    ".git/hooks/commit-msg": `#!/bin/sh
      subject=$(head -1 "$1")
      echo "$subject" | grep -E '^(chore|feat): ' | grep -qv forbidden && printf '%s\\n\\nTicket: 7\\n' "$subject" > "$1"`,
  });
  const { tasks } = await project.run(
    `${WRITE}; if grep -q commitSubject; then echo '{"commitSubject": "feat: two"}' > "$PAWL_REPORT_FILE"; fi`,
  );

  expect(tasks).toMatchObject({ 1: { repairs: [] }, 2: { repairs: ["revise"] } });
  expect(project.git("log", "-2", "--format=%s")).toBe("feat: two\nchore: write file 1");
  expect(project.git("log", "-1", "--format=%b")).toContain("Ticket: 7");
  expect(project.landed()).toEqual(["1", "2"]);
});

test("a hook whose program is missing opens a gate, and costs no repair", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  // As husky has it: a folder that only the user's checkout holds.
  project.write({ ".husky/_/pre-commit": "#!/bin/sh\nmissing-linter\n" });
  project.git("config", "core.hooksPath", ".husky/_");

  expect((await project.run(WRITE)).code).toBe(3);
  expect(await openGates(project)).toMatchObject([
    { kind: "check-unrunnable", detail: expect.stringContaining("missing-linter") },
  ]);

  project.write({ "../tools/missing-linter": "#!/bin/sh\n" });
  expect((await project.run("true")).tasks[1]).toMatchObject({ state: "landed", repairs: [] });
});
