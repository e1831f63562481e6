import {
  isFalseActive,
  isHealthy,
  type LivenessEvent,
  type LivenessRecord,
  type Recovery,
  type Sample,
} from "./liveness-record.ts";
import { skipUnwatched } from "./unwatched.ts";

export function reduceLiveness(
  record: LivenessRecord | undefined,
  event: LivenessEvent,
  at: number,
): LivenessRecord {
  if (event.type === "liveness.registered") {
    const { binding, machine, limits } = event;
    const counts = { samples: 0, receipts: 0, recoveries: 0, falseActive: 0 };
    return { ...binding, machine, limits, registeredAt: at, counts, isRecoverySpent: false };
  }
  if (record === undefined) throw new Error(`${event.type} came before a registration.`);

  switch (event.type) {
    case "liveness.sampled":
      return noteSample(skipUnwatched(record, at), event.sample, at);
    case "liveness.receipted": {
      const { receipt } = event;
      return { ...record, receipt, progressAt: at, counts: { ...record.counts, receipts: receipt.sequence } };
    }
    case "liveness.recovering":
      return noteRecovery(record, event.recovery);
    case "liveness.replenished":
      return { ...record, isRecoverySpent: false };
    case "liveness.frozen":
      return { ...record, snapshot: event.snapshot };
  }
}

function noteSample(record: LivenessRecord, sample: Sample, at: number): LivenessRecord {
  const { counts } = record;
  const isWell = isHealthy(sample.state);
  return {
    ...record,
    sample: { ...sample, at },
    counts: {
      ...counts,
      samples: sample.number,
      falseActive: counts.falseActive + Number(isFalseActive(sample)),
    },
    activatedAt: record.activatedAt ?? (isWell ? at : undefined),
    progressAt: sample.excuse === "waiting" ? at : (record.progressAt ?? at),
    workingAt: sample.excuse === "working" ? at : record.workingAt,
    healthySince: isWell ? (record.healthySince ?? at) : undefined,
    lapsedSince: sample.isLapse ? (record.lapsedSince ?? at) : undefined,
  };
}

function noteRecovery(record: LivenessRecord, recovery: Recovery): LivenessRecord {
  if (recovery.state !== "intended") return { ...record, recovery };
  const isSpending = recovery.kind === "restart";
  return {
    ...record,
    recovery,
    isRecoverySpent: record.isRecoverySpent || isSpending,
    counts: { ...record.counts, recoveries: record.counts.recoveries + Number(isSpending) },
  };
}
