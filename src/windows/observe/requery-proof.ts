import { sha256 } from "../../core/digest.ts";
import { MINUTE } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import type { Report } from "../../core/work.ts";
import { readGate } from "../../gates/gate-store.ts";
import { isReachable, resolveCommit, treeOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { hashBasis } from "../ledger/bind-proof.ts";
import { type Basis, CLASS_OF_BASIS, type Proof, type Requery } from "../ledger/proof.ts";
import { tipOf, type Window, type WindowRecord } from "../ledger/window.ts";
import { requerySent } from "../remediation/requery-message.ts";
import type { WindowSite } from "../site.ts";

const RECENT_MS = MINUTE;
const COSTLY: Basis["kind"][] = ["check", "run", "change", "file", "guard", "delivery"];

/** By each reading of a window, so that one git command serves all of its proofs. */
const gains = new WeakMap<WindowRecord, Promise<Set<string>>>();

/** Looks a proof up again, where it came from. `stale` lists the sources that have changed. */
export async function requeryProof(
  site: WindowSite,
  window: Window,
  proof: Proof,
  stale: string[],
): Promise<Requery> {
  const { basis, nonce } = proof;
  if (hashBasis(basis) !== proof.payloadHash) return { holds: false, reason: "Its record was altered." };
  const recent = COSTLY.includes(basis.kind) ? site.recent?.get(nonce) : undefined;
  if (recent !== undefined && Math.abs(site.now() - recent.at) < RECENT_MS) return recent.requery;

  let requery: Requery;
  if (basis.kind === "delivery") {
    const deliveries = window.records[proof.instance]?.lastTry?.deliveries ?? [];
    requery = await requeryDelivery(site, basis.delivery, deliveries);
  } else {
    const reason = await findLoss(site, window, basis, stale);
    requery =
      reason === undefined ? { holds: true, class: CLASS_OF_BASIS[basis.kind] } : { holds: false, reason };
  }
  site.recent?.set(nonce, { at: site.now(), requery });
  return requery;
}

/** Where a report's own channel does not confirm it, the same text in another of its channels is an independent copy. */
async function requeryDelivery(
  { journal, router }: WindowSite,
  delivery: string,
  all: string[],
): Promise<Requery> {
  const found = await requerySent(journal, router, delivery);
  const isConfirmed = found.is === "proved" && found.isConfirmed;
  for (const other of isConfirmed ? [] : all.filter((id) => id !== delivery)) {
    const copy = await requerySent(journal, router, other);
    if (copy.is === "proved" && copy.class === "live-requeried-message")
      return { holds: true, class: "replicated-export" };
  }
  return found.is === "proved" ? { holds: true, class: found.class } : { holds: false, reason: found.reason };
}

async function findLoss(
  site: WindowSite,
  window: WindowRecord,
  basis: Exclude<Basis, { kind: "delivery" }>,
  stale: string[],
): Promise<string | undefined> {
  switch (basis.kind) {
    case "check": {
      const { commit, evidence } = basis;
      const isThere = (await resolveCommit(site.repository, commit)) !== undefined;
      if (!isThere || (await treeOf(site.repository, commit)) !== evidence.tree)
        return `Git no longer has the tree of ${shortCommit(commit)}.`;
      return evidence.output && findChangedFile(evidence.output);
    }
    case "run":
      return findLostCommit(site, window, basis.tip);
    case "file":
      return findLostCommit(site, window, basis.commit);
    case "change":
    case "guard":
      return findLostCommit(site, window, basis.to);
    case "recital":
      return stale.includes(basis.path) ? `${basis.path} has changed since.` : findChangedFile(basis.answer);
    case "gate":
      if (basis.tip !== undefined && basis.tip !== tipOf(window)) return `${window.target} has moved since.`;
      return readAnswerOf(site, window, basis.gate) === undefined ? "Its gate holds no answer." : undefined;
  }
}

function findChangedFile({ file, digest }: Report): string | undefined {
  const content = readBytesIfPresent(file);
  return content !== undefined && sha256(content) === digest ? undefined : `${file} is gone or changed.`;
}

async function findLostCommit(
  { repository }: WindowSite,
  window: WindowRecord,
  commit: string,
): Promise<string | undefined> {
  const listing = gains.get(window) ?? listGains(repository, window);
  gains.set(window, listing);
  const isThere = (await listing).has(commit) || (await isReachable(repository, commit, tipOf(window)));
  return isThere ? undefined : `${shortCommit(commit)} is no longer on ${window.target}.`;
}

/** The target's commits since the window began. None if git has lost either end. */
async function listGains({ git }: Repository, window: WindowRecord): Promise<Set<string>> {
  const { stdout } = await git.attempt(["rev-list", `${window.base}..${tipOf(window)}`]);
  return new Set(stdout.split("\n"));
}

/** The answer of this window's own operator at one of its own gates. */
export function readAnswerOf(
  { journal }: Pick<WindowSite, "journal">,
  window: WindowRecord,
  id: string,
): { isApproved: boolean; at: number; note?: string } | undefined {
  const gate = readGate(journal, id);
  const at = window.answeredAt[id];
  if (gate?.answer === undefined || at === undefined) return undefined;
  if (gate.owner !== window.id || gate.operator !== window.operator) return undefined;
  return { isApproved: gate.answer.choice === "approve", at, note: gate.answer.text };
}
