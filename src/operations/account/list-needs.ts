import type { Session } from "../../app/session.ts";
import { listQueueTaskActions, listRunActions } from "../../app/steering/list-actions.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import { listGates } from "../../gates/gate-store.ts";
import { readCodeTask } from "../../queues/code/code-task.ts";
import { stageOf } from "../../queues/code/readiness.ts";
import type { QueueTask } from "../../queues/queue-task.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import type { NeedView } from "../views/overview-view.ts";
import type { RunDigestView } from "../views/run-digest-view.ts";
import { nameAsker } from "./review-gate.ts";

// The source of a run that is no plan's, such as `loop:nightly`. Its way in speaks for it.
const WAY_IN = /^[a-z]+:/;

export function listGateNeeds(session: Session): NeedView[] {
  return listGates(session.journal, { all: false }).map(({ id, kind, question, owner, fix, openedAt }) => {
    const asker = nameAsker(session, owner)?.title ?? "";
    const detail = question.includes(asker) ? undefined : asker;
    return {
      subject: { kind: "gate", id },
      state: kind,
      title: question,
      detail,
      next: fix,
      since: openedAt,
      actions: [],
    };
  });
}

/** A run that has stopped short, unless an open gate already says so. */
export function findRunNeed(session: Session, run: RunRecord, view: RunDigestView): NeedView | undefined {
  const { outcome, title, summary, next } = view;
  if (outcome === "running" || outcome === "success" || outcome === "canceled") return undefined;
  if (outcome === "waiting" && Object.values(run.gates).some(({ answer }) => answer === undefined))
    return undefined;
  const need = { state: outcome, title, detail: summary, next, since: run.endedAt };
  const answered = outcome === "waiting" && {
    state: "answered",
    detail: "It has its answers, and no runner.",
    next: `Run \`pawl retry ${run.id}\`.`,
  };

  const queued = readQueueTaskOfRun(session.journal, run.id);
  if (queued === undefined) {
    if (WAY_IN.test(run.source)) return undefined;
    return {
      ...need,
      ...answered,
      subject: { kind: "run", id: run.id },
      actions: listRunActions(session, run),
    };
  }
  const subject = { kind: "task", id: queued.id, run: run.id } as const;
  const { outcome: state = outcome, summary: detail } = queued.judgement ?? {};
  if (outcome === "held" && isUnapplied(session, queued))
    return { ...need, state, detail, subject, actions: [] };
  if (!listQueueTaskActions(queued).includes("retry") || queued.state === "parked") return undefined;
  return { ...need, state, detail, ...answered, subject, actions: ["retry"] };
}

/** Accepted work that is on no branch of the user's, and that they have neither applied nor cleaned up. */
function isUnapplied({ journal }: Session, task: QueueTask): boolean {
  const subject = readCodeTask(journal, task);
  return subject.review.cleanup === undefined && ["ready", "exported", "applying"].includes(stageOf(subject));
}
