import type { VNode } from "preact";
import { GatesPage } from "../pages/gates/gates-page.tsx";
import { HomePage } from "../pages/home/home-page.tsx";
import { LoopPage } from "../pages/loops/loop-page.tsx";
import { LoopsPage } from "../pages/loops/loops-page.tsx";
import { ProjectsPage } from "../pages/projects/projects-page.tsx";
import { QueuesPage } from "../pages/queues/queues-page.tsx";
import { RunPage } from "../pages/run/run-page.tsx";
import { RunsPage } from "../pages/run/runs-page.tsx";
import { TaskPage } from "../pages/task/task-page.tsx";
import { WindowPage } from "../pages/windows/window-page.tsx";
import { WindowsPage } from "../pages/windows/windows-page.tsx";
import type { IconName } from "../parts/icon.tsx";
import { Heading } from "../parts/layout.tsx";
import { Empty } from "../parts/states.tsx";

interface Section {
  path: string;
  label: string;
  icon: IconName;
  /** Its shortcut, after `g`. */
  key: string;
  show(parts: string[]): VNode;
}

export const SECTIONS: Section[] = [
  { path: "", label: "Home", icon: "home", key: "h", show: () => <HomePage /> },
  { path: "gates", label: "Gates", icon: "gate", key: "g", show: ([id]) => <GatesPage id={id} /> },
  { path: "runs", label: "Runs", icon: "run", key: "r", show: showRuns },
  { path: "queues", label: "Queues", icon: "queue", key: "q", show: ([name]) => <QueuesPage name={name} /> },
  {
    path: "projects",
    label: "Projects",
    icon: "project",
    key: "p",
    show: ([name]) => <ProjectsPage name={name} />,
  },
  {
    path: "loops",
    label: "Loops",
    icon: "loop",
    key: "l",
    show: ([name]) => (name === undefined ? <LoopsPage /> : <LoopPage name={name} />),
  },
  {
    path: "windows",
    label: "Windows",
    icon: "window",
    key: "w",
    show: ([id, duty]) => (id === undefined ? <WindowsPage /> : <WindowPage id={id} duty={duty} />),
  },
];

function showRuns([run, , task, tab, attempt]: string[]): VNode {
  if (run === undefined) return <RunsPage />;
  return task === undefined ? (
    <RunPage id={run} />
  ) : (
    <TaskPage run={run} id={task} tab={tab} attempt={attempt} />
  );
}

export function choosePage([path = "", ...rest]: string[]): VNode {
  return (
    SECTIONS.find((section) => section.path === path)?.show(rest) ?? (
      <>
        <Heading title="No such page" />
        <Empty title="This address names nothing">Choose one of the sections.</Empty>
      </>
    )
  );
}
