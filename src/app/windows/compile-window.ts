import { randomUUID } from "node:crypto";
import { basename, extname } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { slugOf } from "../../core/names.ts";
import { requireOperator } from "../../gates/operator.ts";
import { branchRef, resolveCommit } from "../../git/refs.ts";
import { openRepository } from "../../git/repository.ts";
import { settleAuthority } from "../../windows/authority-settings.ts";
import type { CharterRequest } from "../../windows/charter/charter.ts";
import { requireCharter } from "../../windows/charter/load-charter.ts";
import { readSource } from "../../windows/charter/source-text.ts";
import type { WindowEvent } from "../../windows/ledger/events.ts";
import { withPlanDuty } from "../../windows/ledger/plan-duty.ts";
import type { WindowFacts, WindowRecord } from "../../windows/ledger/window.ts";
import { identifyMachine, refuseOtherMachine } from "../../windows/machine.ts";
import { type Compiled, recompile } from "../../windows/requests/recompile.ts";
import { betweenTicks } from "../../windows/site.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import { chooseTarget } from "../preflight/choose-target.ts";
import type { Session } from "../session.ts";
import { type Caller, refuseForeign } from "./open-authority.ts";
import { listSinks, openSite } from "./open-site.ts";
import { saveStart } from "./window-start.ts";

export interface Draft extends Compiled, Pick<WindowFacts, "agentId" | "scope" | "target" | "base"> {
  sinks: string[];
}

export function findWindowOn(session: Session, file: string): WindowRecord | undefined {
  return listOpenWindows(session.journal).find(({ charter }) => charter.sources[0].path === file);
}

/** Compiles a charter, or refuses it with all of its problems. It changes nothing. */
export async function draftWindow(
  session: Session,
  request: CharterRequest,
  caller: Caller & { onto?: string },
): Promise<Draft> {
  const known = findWindowOn(session, request.file);
  if (known !== undefined) {
    refuseForeign(known, caller);
    refuseOtherMachine(session.places, known);
  }
  const config = await loadConfig(request.root);
  const compiled = await requireCharter(recallRequest(request, known), known?.startedAt ?? Date.now());
  const charter = withPlanDuty(compiled, request.root);
  const settings = settleAuthority(config.windows);
  const { agentId = settings.agentId, scope = settings.scope } = charter.settings;
  refuseForeign({ agentId, scope }, known ?? caller);

  const repository = await openRepository(session.place);
  const target = await chooseTarget(repository, caller.onto ?? known?.target ?? config.onto);
  if (known !== undefined && target !== known.target) {
    const message = `Window ${known.id} holds this charter on ${known.target}.`;
    throw new InputError({ message, fix: "Close it first, or use a copy of the charter." }, "refused");
  }
  const base =
    (await resolveCommit(repository, branchRef(target))) ?? (await resolveCommit(repository, "HEAD"));
  if (base === undefined)
    throw new InputError({
      message: `${target} has no commit for duties to be checked on.`,
      fix: "Commit first.",
    });
  const texts = charter.sources.map(({ path, role }) => readSource(path, role, request.root));
  return {
    charter,
    texts: Object.fromEntries(texts.map(({ source, text }) => [source.sha256, text])),
    agentId,
    scope,
    target,
    base,
    sinks: listSinks(config),
  };
}

/** What was given on the command line the first time need not be given again. */
function recallRequest(request: CharterRequest, known: WindowRecord | undefined): CharterRequest {
  const tenets = known?.charter.sources.filter(({ role }) => role === "tenets").map(({ path }) => path);
  return { ...request, plan: request.plan ?? known?.charter.settings.plan, tenets: request.tenets ?? tenets };
}

/** Makes an idle window of a draft. A charter has one open window, which is compiled again instead. Returns its id. */
export async function recordDraft(session: Session, draft: Draft): Promise<string> {
  const { texts, sinks, ...known } = draft;
  const { path } = draft.charter.sources[0];
  const journal = session.createJournal();
  const nonce = randomUUID();
  const id = `${slugOf(basename(path, extname(path)))}-${digestOf([nonce], 6)}`;
  const machine = identifyMachine(session.places).id;
  const facts: WindowFacts = {
    ...known,
    id,
    nonce,
    machine,
    operator: requireOperator(session.places).fingerprint,
  };
  const existing = journal.transaction(() => {
    const found = findWindowOn(session, path);
    if (found !== undefined) return found;
    saveStart(session.places, id, { folder: session.folder, options: { checks: true }, sinks });
    journal.append<WindowEvent>(id, [{ type: "window.compiled", facts, texts }]);
    return undefined;
  });
  if (existing === undefined) return id;

  const site = await openSite(session, existing.id);
  await betweenTicks(site, (window) => recompile(site, window, { charter: draft.charter, texts }));
  return existing.id;
}
