/**
 * What a job's output says of it, which decides the limit that applies.
 * - `working`: the idle limit counts.
 * - `in-tool`: a tool call is under way, so silence is not idleness.
 * - `finished`: the terminal record was seen, so the grace period counts.
 * - `hopeless`: waiting cannot help; the job is ended now.
 */
export type Phase = "working" | "in-tool" | "finished" | "hopeless";

/** Follows the output of one supervised job. It must never throw, and must keep bounded state. */
export interface Watcher<Summary = unknown> {
  /**
   * Takes output with secrets masked: one or more whole lines, in order for each stream.
   * A line past the size limit arrives cut short. Returns whether the output shows progress.
   */
  read(lines: string, stream: "stdout" | "stderr"): boolean;
  phase(): Phase;
  /** Plain JSON. Saved while the job runs and once more when it ends. */
  summary(): Summary;
}
