import type { Session } from "../../app/session.ts";
import { openSite } from "../../app/windows/open-site.ts";
import { listLoops } from "../../loops/store/loop-queries.ts";
import { isTroubled } from "../../windows/ledger/window.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import { viewFleet } from "../loops/view-loops.ts";
import type { LoopView } from "../views/loop-view.ts";
import type { NeedView } from "../views/overview-view.ts";
import type { ProjectView } from "../views/project-view.ts";
import type { WindowView } from "../views/window-view.ts";
import { showWindow } from "../windows/use-window.ts";
import { surveyProjects } from "./list-ways-in.ts";

interface Standing {
  needs: NeedView[];
  underWay: NeedView[];
}

const BROKEN = ["failing", "stale", "drifted"];

/** What outlasts any one run: loops, windows and projects. */
export async function surveyStanding(session: Session): Promise<Standing> {
  const { loops } = viewFleet(session, listLoops(session.journal));
  const { projects } = await surveyProjects(session);
  const open = listOpenWindows(session.journal).filter(({ state }) => state !== "idle");
  const windows = await Promise.all(open.map(async ({ id }) => showWindow(await openSite(session, id))));
  const atTick = loops.filter(({ isRunning }) => isRunning);
  return {
    needs: [
      ...loops.flatMap(listLoopNeeds),
      ...windows.flatMap(listWindowNeeds),
      ...projects.flatMap(listProjectNeeds),
    ],
    underWay: [
      ...atTick.map((loop) => ({ ...aboutLoop(loop), state: "running", detail: loop.body })),
      ...windows
        .filter(({ driver }) => driver !== undefined)
        .map((window) => ({
          ...aboutWindow(window),
          state: "open",
          detail: `${window.proved} of ${window.total} proved.`,
        })),
    ],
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

function aboutWindow({ id, title }: WindowView): Omit<NeedView, "state"> {
  return { subject: { kind: "window", id }, title, actions: [] };
}

/** One line a window, however many of its duties are in trouble. One that waits at a gate is listed as that. */
function listWindowNeeds(window: WindowView): NeedView[] {
  const asked = new Set(window.instances.flatMap(({ duty, gate }) => (gate === undefined ? [] : duty)));
  const [first, ...others] = window.duties.filter(({ id, status }) => isTroubled(status) && !asked.has(id));
  if (first === undefined) return [];
  const detail = [first.statement, first.reason, others.length > 0 && `And ${others.length} more.`];
  return [
    {
      ...aboutWindow(window),
      state: first.status,
      detail: detail.filter(Boolean).join(" "),
      next: window.next,
    },
  ];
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
