import { type Check, describeCheck } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import type { Journal } from "../../journal/journal.ts";
import { appendTask, type Receipt } from "../add-task.ts";
import { NO_REASON } from "../decide-on-task.ts";
import { flagsFor, type QueueTask, type Strategy } from "../queue-task.ts";
import { recordFor } from "../record-for.ts";
import { findQueueTask } from "../store/queue-queries.ts";
import { readRevisionChain } from "./lineage.ts";
import { findRefusals, type RevisionLimits } from "./revision-guard.ts";

interface RevisionOrder {
  strategy: Strategy;
  /** They are added to the source's, which all stay. */
  checks?: Check[];
  limits?: RevisionLimits;
  /** Only for the operator's own word. */
  force?: boolean;
}

/** Queues a new task that starts from a failed one's work. The source stays as it is, and has one revision. */
export function reviseTask(journal: Journal, id: string, order: RevisionOrder): Receipt {
  return journal.transaction(() => {
    const source = findQueueTask(journal, id);
    if (source.revisedBy !== undefined)
      return { task: findQueueTask(journal, source.revisedBy), isRepeat: true };
    if (source.judgement?.outcome !== "needs_revision") {
      throw new InputError({
        message: `Task ${id} is ${source.judgement?.outcome ?? source.state}, and only needs_revision can be revised.`,
        fix: `Run \`pawl queue status --queue ${source.queue}\` to see what it needs.`,
      });
    }
    const known = [source, ...source.amendments].flatMap(({ checks }) => checks.map(describeCheck));
    const added = (order.checks ?? []).filter((check) => !known.includes(describeCheck(check)));
    const strategy = completeStrategy(source, order.strategy, added);
    const chain = readRevisionChain(journal, source);
    const refusals = findRefusals(chain, strategy, order.limits);
    if (refusals.length > 0 && !order.force) throw refuse(source, refusals);

    const { queue, message, title, priority, product, files, criteria, origin, project, flags, isImmediate } =
      source;
    const task = appendTask(journal, {
      ...{ queue, message, title, priority, product, files, criteria, origin, project, flags, isImmediate },
      needsApproval: source.needsApproval,
      checks: [...source.checks, ...added],
      revision: { source: id, round: chain.length, strategy, overrode: refusals },
    });
    for (const amendment of source.amendments) recordFor(journal, task, { type: "queue.amended", amendment });
    recordFor(journal, source, { type: "queue.revised", by: task.id });
    return { task: findQueueTask(journal, task.id), isRepeat: false };
  });
}

/** The changes that the operator asked for are a tactic, and a new check is a way to verify. */
function completeStrategy({ judgement }: QueueTask, strategy: Strategy, added: Check[]): Strategy {
  const asked = judgement?.failure?.kind === "changes-requested" ? judgement.failure.detail : undefined;
  const verification = [strategy.verification ?? [], added.map(describeCheck)].flat().join("; ");
  return {
    ...strategy,
    tactic: strategy.tactic ?? (asked === NO_REASON ? undefined : asked),
    verification: verification || undefined,
  };
}

function refuse(source: QueueTask, refusals: string[]): InputError {
  return new InputError({
    message: `Task ${source.id} gets no revision. ${refusals.join(" ")}`,
    fix: `A revision needs a new --diagnosis, --tactic, --evidence, --verification or --check. To go past a limit, read \`pawl queue lineage ${flagsFor(source)}\`, then pass --force.`,
  });
}
