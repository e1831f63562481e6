import { indent, listSome, oneLine } from "../../core/text.ts";
import type {
  InstanceView,
  RequestView,
  WindowSummaryView,
  WindowView,
} from "../../operations/views/window-view.ts";
import { EXIT, exitCodeOf } from "../exit-codes.ts";
import { table } from "./table.ts";

const LONGEST_STATEMENT = 70;

export function renderWindows(windows: WindowSummaryView[]): string {
  if (windows.length === 0) return "There is no window yet. Open one with `pawl window open CHARTER`.";
  const rows = windows.map(({ id, state, proved, total, troubled, title }) => [
    id,
    state,
    `${proved}/${total}${troubled > 0 ? `, ${troubled} in trouble` : ""}`,
    oneLine(title, LONGEST_STATEMENT),
  ]);
  return table([["WINDOW", "STATE", "PROVED", "TITLE"], ...rows]);
}

/** A line for each duty or, with `all`, for each instance and its proofs. */
export function renderWindow(view: WindowView, all = false): string {
  const { id, state, mode, summary, endsAt, endedAt, driver, next, log } = view;
  const period = !state.startsWith("active_") ? "" : ` Its period ends at ${endsAt}.`;
  const others = view.objections.filter(({ code }) => code !== "unproved" && endedAt === undefined);
  const admission = endedAt === undefined ? (view.admission?.objections ?? []) : [];
  const problems = [
    ...[...new Set(view.duties.flatMap(({ reason }) => reason ?? []))].map((reason) => {
      const ids = view.duties.filter((duty) => duty.reason === reason).map((duty) => duty.id);
      return `${listSome(ids)}: ${reason}`;
    }),
    ...[...others, ...admission.filter(({ code }) => code === "admission")].map(({ message }) => message),
  ];
  return [
    `Window ${id}: ${state} (${mode}). ${summary}${period}`,
    "",
    all ? view.instances.map(renderInstance).join("\n") : renderDuties(view),
    "",
    ...problems,
    ...(view.liveness === undefined ? [] : [`Its run is ${view.liveness.state}. ${view.liveness.reason}`]),
    ...view.remedies.map(
      ({ instance, remedy }) =>
        `Owed (${remedy}): pawl window remediation resolve ${instance} --text "WORDS"`,
    ),
    ...(driver === undefined ? [] : [`Driven by the ${driver}.`]),
    ...(state === "idle" ? [] : [`Log: ${log}`]),
    ...(next === undefined ? [] : [`Next: ${next}`]),
  ].join("\n");
}

function renderDuties({ duties, instances }: WindowView): string {
  const rows = duties.map(({ id, status, statement }) => {
    const own = instances.filter(({ duty }) => duty === id);
    const proved = own.filter((each) => each.status === "satisfied").length;
    const next = own.find((each) => each.status === "pending" || each.status === "open-unexecuted");
    return [
      id,
      status,
      `${proved}/${own.length}`,
      next?.dueAt.replace(/\.\d+/, "") ?? "",
      oneLine(statement, LONGEST_STATEMENT),
    ];
  });
  return table([["DUTY", "STATUS", "PROVED", "NEXT DUE", "STATEMENT"], ...rows]);
}

export function renderInstance(instance: InstanceView): string {
  const { id, status, executor, dueAt, reason, evidence, observations } = instance;
  const proofs = evidence.map((proof) => {
    const marks = [proof.class, proof.late && "late", !proof.holds && "not found again"].filter(Boolean);
    return `${proof.at} ${proof.summary} (${marks.join(", ")})`;
  });
  const seen = observations.map((each) => `${each.summary} (${each.class})`);
  const details = [...(reason === undefined ? [] : [reason]), ...proofs, ...seen];
  return [`${id}: ${status}, ${executor}, due ${dueAt}`, ...details.map((line) => indent(line))].join("\n");
}

export function renderRequest(view: WindowView & { request: RequestView }, command: string): string {
  const { kind, state, digest, gate, instances = [] } = view.request;
  if (state !== "open") return `The ${kind} is in force.\n${renderWindow(view)}`;
  return [
    `Drew up a ${kind}${instances.length > 0 ? ` of ${instances.join(", ")}` : ""}. It does nothing until you approve it:`,
    indent(`pawl window ${command} --window ${view.id} --digest ${digest}`),
    `or: pawl gate answer ${gate} approve`,
  ].join("\n");
}

/** For a command that waits for the end: 0 only if the window has closed with every duty discharged. */
export function exitCodeOfEnd({ state, gates }: WindowView): number {
  if (gates.length > 0) return EXIT.waiting;
  return exitCodeOf(state === "closed_clean" || state === "closed_with_operator_waiver");
}

/** For a command that leaves the window open: 0 if nothing is wrong with it. */
export function exitCodeOfHealth(view: WindowView): number {
  const { state, troubled, sources, admission, gates } = view;
  if (view.endedAt !== undefined) return exitCodeOfEnd(view);
  const isFlawed = admission?.objections.some(({ code }) => code !== "unproved");
  if (troubled > 0 || isFlawed || state.endsWith("_blocked")) return EXIT.notDone;
  if (gates.length > 0) return EXIT.waiting;
  return exitCodeOf(!sources.some(({ stale }) => stale));
}
