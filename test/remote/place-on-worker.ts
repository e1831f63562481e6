import { Project } from "../support/project.ts";
import { Fleet } from "./fleet.ts";

const fleets = new WeakMap<Project, Fleet>();

Project.placeRun = (project) => {
  const fleet = fleets.get(project) ?? new Fleet(project);
  if (!fleets.has(project)) fleet.launch("w1", "--jobs", "4");
  fleets.set(project, fleet);
  return fleet.flags;
};
