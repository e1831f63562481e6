import { expect } from "vitest";
import { inOrder } from "../../support/mock-model/index.ts";
import { planOf, test, WRITE } from "../../support/project.ts";
import {
  AS_CLAUDE,
  answerGate,
  configOf,
  emit,
  eventsOf,
  installClaude,
  openGates,
  runInstalled,
} from "../agents/support.ts";

test("the real Claude cannot push until the operator allows it", async ({ project }) => {
  project.init({ "plan.md": planOf(1), ...configOf({ confirm: true, confine: "none" }) });
  project.sh('git init --quiet --bare "$OUT/remote"');
  const push = { shell: `echo 1 > 1.txt && git push ${project.out}/remote HEAD:refs/heads/pushed` };
  const again = inOrder(push, { text: "Done." });
  await installClaude(project, (request) =>
    request.text.includes("Allowed for this") ? again(request) : push,
  );
  const pushed = () => project.sh('git -C "$OUT/remote" branch');

  expect([(await runInstalled(project)).code, pushed()]).toEqual([3, ""]);
  expect(await openGates(project)).toMatchObject([
    { kind: "needs-confirmation", detail: expect.stringMatching(/^Refused: git push/) },
  ]);

  await answerGate(project, "allow");
  expect([(await runInstalled(project)).code, pushed()]).toEqual([0, "  pushed"]);
  const [stopped, resumed] = await eventsOf(project, "attempt.ended");
  expect(resumed.conversation.id).toBe(stopped.conversation.id);
});

/** What an agent prints for a call to the shell. Nothing runs. */
function called(command: string) {
  const use = { type: "tool_use", id: "a", name: "Bash", input: { command } };
  return [
    emit({ type: "assistant", message: { content: [use] } }),
    emit({ type: "user", message: { content: [{ type: "tool_result", tool_use_id: "a" }] } }),
  ].join("; ");
}

test("a detected action stops its task alone, and an allowance is for one class and one task", async ({
  project,
}) => {
  const confirm = { enabled: true, commands: { deploy: ["./release.sh *"] }, except: ["kill *"] };
  project.init({ "plan.md": planOf([{}, {}, { needs: "1" }]), ...configOf({ confirm }) });
  const agent = `cat > "$OUT/prompt"; ${WRITE}; case $PAWL_TASK_ID:$PAWL_ATTEMPT in
    1:1) ${called("./release.sh now")}; sleep 600 ;;
    1:2) ${called("./release.sh now && adb devices")} ;;
    2:1) ${called("kill 123")} ;;
    3:1) ${called("./release.sh")} ;;
  esac`;
  const run = async () => {
    await project.run(agent, ...AS_CLAUDE);
    return (await openGates(project)).map(({ task, detail }) => `${task} ${detail}`);
  };

  expect([await run(), project.landed()]).toEqual([["1 May have run: release.sh now"], ["2"]]);
  await answerGate(project, "allow");
  expect(await run()).toEqual(["1 May have run: adb devices"]);
  await answerGate(project, "deny Use the emulator.");
  expect(await run()).toEqual(["3 May have run: release.sh"]);
  expect(project.landed()).toEqual(["2", "1"]);
});

const DEVICE_CHECK = '[ -e "$OUT/authorised" ] || { echo "error: Device unauthorized."; exit 1; }';

test("by default, `pawl run` asks for no confirmation and repairs a blocked check", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "sh check.sh" }]), "check.sh": DEVICE_CHECK });
  const agent = `${called("git push")}; ${WRITE}; [ $PAWL_ACTION = start ] || touch "$OUT/authorised"`;
  const { code, tasks } = await project.run(agent, ...AS_CLAUDE);
  expect([code, tasks[1].repairs]).toEqual([0, ["revise"]]);
});

test("a check that lacks a permission is a gate, on a task or on the base, and costs no attempt", async ({
  project,
}) => {
  project.init({
    "plan.md": planOf([{ check: "sh check.sh" }, {}]),
    "check.sh": DEVICE_CHECK,
    ...configOf({ confirm: true }),
  });
  expect([(await project.run(WRITE, "--check", "sh check.sh")).code, project.lines("calls")]).toEqual([
    3,
    [],
  ]);
  expect([(await project.run(WRITE)).code, project.landed()]).toEqual([3, ["2"]]);
  expect(await openGates(project)).toMatchObject([{ kind: "check-blocked", task: "1" }]);

  project.release("authorised");
  await answerGate(project, "retry");
  const { code, tasks } = await project.run(WRITE);
  expect([code, tasks[1].attempts, project.lines("calls").length]).toEqual([0, 1, 2]);
});
