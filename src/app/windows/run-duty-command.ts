import { loadConfig } from "../../config/load-config.ts";
import { type Check, describeCheck } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import { isPass } from "../../core/evidence.ts";
import { shortCommit } from "../../core/names.ts";
import { lastLine } from "../../core/text.ts";
import { describeResult } from "../../engine/judging/check-failures.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { isOnlyTests } from "../../windows/duties/only-tests.ts";
import type { Finding } from "../../windows/ledger/proof.ts";
import { keepForProof } from "../../windows/window-files.ts";
import { SILENT_HOST } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { checkCommit } from "../runs/check-commit.ts";
import type { Session } from "../session.ts";
import type { OpenSite } from "./open-site.ts";

interface CommandOrder {
  /** Commands of one duty share their workspace, and run one at a time. */
  duty: string;
  check: Check;
  /** Whatever its name: it is a check of the repository, or must always pass. */
  isRepeatable?: boolean;
  commit: string;
  target: string;
  signal: AbortSignal;
}

/** Runs a duty's command on a commit, as any check is run. One that could not run has not failed, and is refused. */
export async function runDutyCommand(
  session: Session,
  site: OpenSite,
  order: CommandOrder,
): Promise<Finding> {
  const { duty, check, commit, target, signal } = order;
  const { repository, places, window, start } = site;
  const config = overrideConfig(await loadConfig(repository.root), start.options);
  const commands = await chooseChecks(repository, config, target);
  const copies = await chooseCopies(repository, config.copy ?? [], SILENT_HOST);
  const isOnce = !order.isRepeatable && !isOnlyTests(check.command);
  const asked = { stream: `${window}:${duty}`, purpose: "duty", commit, checks: [check], isOnce };
  const found = await checkCommit(session, { config, commands, copies }, asked, signal, SILENT_HOST.notify);

  const [evidence] = found.evidence;
  const [failure] = found.failures;
  const told = failure && `${describeResult(failure)} ${lastLine(failure.tail)}`.trim();
  if (evidence === undefined || evidence.verdict === "unrunnable") {
    const message = told ?? `The workspace could not be set up: ${found.setupFailure?.message}`;
    throw new InputError({ message, fix: "Install what it needs, or correct the command." }, "refused");
  }
  const success = evidence.verdict === "flaky" ? "passed on its second try" : "passed";
  const printed = evidence.output && readBytesIfPresent(evidence.output.file);
  const output = printed && keepForProof(places, window, printed);
  return {
    basis: { kind: "check", commit, evidence: { ...evidence, output } },
    at: site.now(),
    passed: isPass(evidence.verdict),
    summary: `On ${shortCommit(commit)}: ${told ?? `\`${describeCheck(check)}\` ${success}.`}`,
  };
}
