import { readFileSync } from "node:fs";
import type { Context } from "@temporalio/activity";
import { installedAgents } from "../../agents/registry.ts";
import { packText } from "../parcels.ts";
import type { Activities, Introduction, SentChecks, SentConsultation } from "../protocol.ts";
import type { CheckReply, ConsultReply } from "../replies.ts";
import { type Assignment, carryOut } from "./assignment.ts";
import { activityFolderOf, type Station } from "./station.ts";
import { packTranscript, readChunk } from "./transcript.ts";
import { workOnAttempt } from "./work-on-attempt.ts";

export function createActivities(
  station: Station,
  { jobs, labels }: Pick<Introduction, "jobs" | "labels">,
  current: () => Context,
): Activities {
  return {
    attempt: (dispatch) => carryOut(station, current(), dispatch, workOnAttempt),
    check: (dispatch) => carryOut(station, current(), dispatch, workOnChecks),
    consult: (dispatch) => carryOut(station, current(), dispatch, workOnConsultation),
    async introduce() {
      const agents = installedAgents().map(({ name }) => name);
      return { name: station.name, jobs, labels, agents, tasks: station.slots.tasks };
    },
    read: async (activity, offset) => readChunk(activityFolderOf(station, activity), offset),
    async confide(activity, sealed) {
      station.confidants.get(activity)?.(sealed);
      return true;
    },
    disown: async (delivery) => station.deliveries.settle(delivery, "disowned"),
  };
}

async function workOnChecks(station: Station, job: Assignment<SentChecks>): Promise<CheckReply> {
  const { order, terms, folder, exchange, signal } = job;
  const { settings } = await station.settle(terms);
  const report = await station.workshop.executorFor(settings, folder).check(order, signal);
  if ("setupFailure" in report) {
    const { setupFailure } = report;
    return { setupFailure: { ...setupFailure, message: `${setupFailure.message} [on ${station.name}]` } };
  }
  const results = report.results.map(async ({ check: _check, output, ...result }) => ({
    ...result,
    output: output && (await packText(exchange, readFileSync(output.file, "utf8"))),
  }));
  return { results: await Promise.all(results) };
}

async function workOnConsultation(
  station: Station,
  job: Assignment<SentConsultation>,
): Promise<ConsultReply> {
  const { order, terms, folder, exchange, signal } = job;
  const { settings } = await station.settle(terms, order.agent);
  const consultation = await station.workshop
    .executorFor(settings, folder)
    .consult({ ...order, folder }, signal);
  await job.confirmWanted();
  return { ...consultation, transcript: await packTranscript(exchange, folder) };
}
