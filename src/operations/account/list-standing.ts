import type { Session } from "../../app/session.ts";
import { listLoops } from "../../loops/store/loop-queries.ts";
import { viewFleet } from "../loops/view-loops.ts";
import type { LoopView } from "../views/loop-view.ts";
import type { NeedView } from "../views/overview-view.ts";
import type { ProjectView } from "../views/project-view.ts";
import { surveyProjects } from "./list-ways-in.ts";

export interface Standing {
  needs: NeedView[];
  underWay: NeedView[];
}

const BROKEN = ["failing", "stale", "drifted"];

/** What outlasts any one run: loops, windows and projects. */
export async function surveyStanding(session: Session): Promise<Standing> {
  const { loops } = viewFleet(session, listLoops(session.journal));
  const { projects } = await surveyProjects(session);
  const atTick = loops.filter(({ isRunning }) => isRunning);
  return {
    needs: [...loops.flatMap(listLoopNeeds), ...projects.flatMap(listProjectNeeds)],
    underWay: atTick.map((loop) => ({ ...aboutLoop(loop), state: "running", detail: loop.body })),
  };
}

function aboutLoop({ name }: LoopView): Omit<NeedView, "state"> {
  return { subject: { kind: "loop", id: name }, title: name, actions: [] };
}

function listLoopNeeds(loop: LoopView): NeedView[] {
  const { health, observed, remedy, last, matters } = loop;
  const detail = health === "failing" ? last?.summary : observed;
  if (BROKEN.includes(health))
    return [{ ...aboutLoop(loop), state: health, detail, next: remedy, since: last?.endedAt }];
  // One that is a gate is already listed as that.
  return matters
    .filter(({ ref }) => ref?.kind !== "gate")
    .map(({ kind, what }) => ({ ...aboutLoop(loop), state: kind, detail: what }));
}

function listProjectNeeds({ name, status, summary, next, blockers }: ProjectView): NeedView[] {
  const isStuck =
    status === "unmet" || (status === "blocked" && blockers.some(({ gate }) => gate === undefined));
  if (!isStuck) return [];
  return [
    {
      subject: { kind: "project", id: name },
      state: status,
      title: name,
      detail: summary,
      next,
      actions: [],
    },
  ];
}
