import { describeConfinement } from "../../agents/confinement.ts";
import { loadConfig } from "../../config/load-config.ts";
import { describeCheck } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import { count, listSome } from "../../core/text.ts";
import { formatUsd } from "../../core/usage.ts";
import { runBranchOf, runIdOf } from "../../engine/run-names.ts";
import { pathInRepository } from "../../git/locate-repository.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { gatherDocuments } from "../../plans/run/plan-documents.ts";
import type { Host } from "../host.ts";
import { overrideConfig, type RunOptions } from "../options.ts";
import { chooseLanding } from "../pulls/choose-landing.ts";
import { type OpenedPlan, openPlan } from "../runs/open-plan.ts";
import type { Choices } from "../runs/settings.ts";
import type { Session } from "../session.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import { chooseChecks } from "./choose-checks.ts";
import { chooseCopies } from "./choose-copies.ts";
import { confirmGit, confirmNotCheckedOut } from "./choose-target.ts";
import { warnOfFiles, warnOfUnchecked } from "./plan-warnings.ts";
import { vetBudget } from "./vet-budget.ts";

export interface Cleared {
  run: string;
  source: string;
  target: string;
  repository: Repository;
  opened: OpenedPlan;
  /** A loop has narrowed it to its runbook, so its options alone would start a wider run. */
  isBounded?: boolean;
  choices: Choices;
}

/** Settles everything that a run of a plan needs, says it, and refuses bad input. It changes nothing of the user's. */
export async function preflight(
  session: Session,
  options: RunOptions,
  host: Pick<Host, "notify" | "confirm">,
): Promise<Cleared> {
  const { root } = session.place;
  const [repository, opened] = await Promise.all([
    openRepository(session.place),
    openPlan(session.folder, root, options),
  ]);
  const config = overrideConfig(await loadConfig(root), options);
  const crew = await chooseCrew(repository, config, options, opened.tasks);
  const budgetWarnings = vetBudget(config, crew.all);
  const { target, pull, warnings: landingWarnings } = await chooseLanding(repository, config, options);
  const planPath = pathInRepository(repository, opened.file);
  const source = planPath ?? opened.file;
  const run = runIdOf(source, target);

  const [commands, documents, fileWarnings] = await Promise.all([
    chooseChecks(repository, config, target),
    gatherDocuments(repository, opened.file, opened.plan),
    warnOfFiles(repository, target, opened.tasks),
    confirmGit(repository),
    confirmNotCheckedOut(repository, runBranchOf(run)),
  ]);
  const unchecked =
    commands.checks.length > 0 ? [] : opened.tasks.filter(({ contract }) => contract.checks.length === 0);
  if (options.checks && unchecked.length > 0 && unchecked.length === opened.tasks.length)
    throw noChecks(options.plan);

  const copies = await chooseCopies(repository, config.copy ?? [], host);
  const background = [opened.plan.context, documents.quoted].filter(Boolean).join("\n\n");
  const choices = {
    config,
    crew,
    commands,
    copies,
    documents: documents.files,
    planPath,
    background,
    holds: options.hold,
    pull: pull && {
      ...pull,
      title: opened.plan.title,
      notices: {
        scope: `run:${run}`,
        audience: (await import("../notices/notify.ts")).audienceOf(config, options),
      },
    },
  };
  const cleared = { run, source, target, repository, opened, choices };

  const warnings = [
    ...opened.warnings,
    ...budgetWarnings,
    ...landingWarnings,
    ...warnOfUnchecked(unchecked),
    ...fileWarnings,
  ];
  for (const line of describe(cleared)) host.notify(line);
  for (const warning of warnings) host.notify(`warning: ${warning}`);
  return cleared;
}

function noChecks(plan: string): InputError {
  return new InputError({
    file: plan,
    message:
      "There is no check: no task has one, and no test command was found. Pawl would have only the agent's word.",
    fix: 'Pass --check "COMMAND", or pass --no-checks to land unverified work.',
  });
}

function describe({ run, source, target, opened, choices }: Cleared): string[] {
  const { config, crew, commands } = choices;
  const budgets = Object.entries(config.budget ?? {}).flatMap(([scope, usd]) =>
    usd ? `${formatUsd(usd)} a ${scope}` : [],
  );
  const ownChecks = opened.tasks.reduce((sum, { contract }) => sum + contract.checks.length, 0);
  const checks = [
    ...(commands?.checks.map(describeCheck) ?? []),
    ...(ownChecks > 0 ? [`${ownChecks} of the tasks' own`] : []),
  ];
  const passedOver = opened.passedOver.map(({ id, reason }) => `${id} (${reason})`);
  const rows = {
    run: `${run}: ${count(opened.tasks.length, "task")} of ${source}`,
    "not run": listSome(passedOver),
    target,
    landing: choices.pull
      ? `a pull request into ${choices.pull.base}; merge: ${config.pullRequests?.merge ?? "never"}`
      : "",
    agent: [crew.agent, ...crew.fallbacks]
      .map(({ name, model }) => [name, model].filter(Boolean).join(" "))
      .join(", then "),
    reviewer: crew.review?.agent.name ?? "",
    confinement: [...new Set(crew.confinements.values())].map(describeConfinement).join(" / "),
    workers: crew.link
      ? `${crew.link.taskQueue} at ${crew.link.address}; code is pushed to ${crew.link.remote}, under refs/pawl/transit/`
      : "",
    setup: commands?.setup ? describeCheck(commands.setup) : "",
    checks: checks.join("; ") || "none: the work will be unverified",
    budget: budgets.join(", ") || "none",
  };
  return Object.entries(rows).flatMap(([label, value]) =>
    value === "" ? [] : `${label.padEnd(12)}${value}`,
  );
}
