import type { VNode } from "preact";
import type { SteeringAction } from "../../src/app/steering/list-actions.ts";
import { call } from "../api/client.ts";
import { AskButton, type Question } from "./ask-button.tsx";

/** A run, one of its tasks, or a queue's task that may have no run yet. */
interface Target {
  run?: string;
  task?: string;
  isQueued?: boolean;
}

/** The server says which actions apply. */
export function Steering({ actions, ...target }: Target & { actions: SteeringAction[] }): VNode {
  const questions = target.task === undefined ? askAboutRun(target) : askAboutTask(target);
  return (
    <>
      {actions.map((action) => {
        const question = questions[action];
        return question && <AskButton key={action} question={question} />;
      })}
    </>
  );
}

export async function retry(input: { run?: string; task?: string; message?: string }): Promise<string> {
  // A run that has begun answers at once, with no summary yet.
  const answer: { summary?: string } = await call("retry", input);
  return answer.summary ?? "The run has started again.";
}

function askAboutRun({ run }: Target): Partial<Record<SteeringAction, Question>> {
  return {
    retry: {
      label: "Run again",
      title: "Run this again?",
      explanation:
        "It starts with the flags that it had. What has landed stays done, and the rest carries on, canceled tasks included.",
      confirm: "Start the run",
      act: () => retry({ run }),
    },
    cancel: {
      label: "Cancel run",
      title: "Cancel this run?",
      explanation: "Its agents are stopped, and their work is kept on refs. What has landed stays.",
      confirm: "Cancel the run",
      isDangerous: true,
      act: () => call("cancel", { run }).then(() => "The run is being canceled."),
    },
  };
}

function askAboutTask({ run, task, isQueued }: Target): Record<SteeringAction, Question> {
  return {
    retry: {
      label: "Retry",
      title: `Retry task ${task}?`,
      explanation: isQueued
        ? "It runs again now, unless its queue is busy. If its work was refused, a revision takes it up, and needs something new to try."
        : "It starts afresh, with the tasks that were skipped for it. If its run has ended, that starts again, with every task that failed or was canceled.",
      field: { label: "What should be different this time?", isRequired: false },
      confirm: "Retry the task",
      act: (message) => retry({ run, task, message }),
    },
    amend: {
      label: "Amend",
      title: `Amend task ${task}`,
      explanation:
        "Your words join its contract. It keeps its work, and is judged again under the new version.",
      field: { label: "What should change?", isRequired: true },
      confirm: "Amend the contract",
      act: async (message) => (await call("amend", { run, task, message })).summary,
    },
    cancel: {
      label: "Cancel task",
      title: `Cancel task ${task}?`,
      explanation: "Its agent is stopped, and its work is kept on a ref. Tasks that need it are skipped.",
      confirm: "Cancel the task",
      isDangerous: true,
      async act() {
        await (isQueued ? call("queue.cancel", { taskId: task }) : call("cancel", { run, task }));
        return `Task ${task} is being canceled.`;
      },
    },
  };
}
