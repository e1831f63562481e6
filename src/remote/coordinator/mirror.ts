import { appendFileSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import type { AgentSummary } from "../../agents/types.ts";
import type { Usage } from "../../core/usage.ts";
import { type Invocation, openTranscript } from "../../engine/local/run-agent.ts";
import { writeRecord } from "../../process/files.ts";
import { readProgress } from "../../process/jobs/adopt-job.ts";
import { jobFile, type Ticket } from "../../process/jobs/job.ts";
import { identify } from "../../process/process-table.ts";
import type { Beat, Chunk } from "../protocol.ts";

export type Subject = Pick<Invocation, "agent" | "folder" | "prompt">;

/** Keeps a worker's transcript in the files that a local job has, where `pawl logs` and `pawl status` look. */
export class Mirror {
  readonly #subject: Subject;
  readonly #output: string;
  #isOpen = false;
  #isClosed = false;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#output = jobFile(subject.folder, "output");
    mkdirSync(subject.folder, { recursive: true });
  }

  /** What the agent is known to have spent. */
  get usage(): Usage {
    return readProgress<AgentSummary>(this.#subject.folder)?.usage ?? {};
  }

  noteProgress(lastAction: string, usage: Usage = {}): void {
    const summary: AgentSummary = { lastAction, usage, finalText: "", finished: false, denials: [] };
    writeRecord(jobFile(this.#subject.folder, "progress"), summary);
  }

  /** What came between two heartbeats, or while no runner was alive, is read from the worker. */
  async take(
    beat: Beat,
    worker: string,
    read: (offset: number) => Promise<Chunk | undefined>,
  ): Promise<void> {
    const { tail, lastAction, usage } = beat;
    if (this.#isClosed) return;
    this.noteProgress(lastAction === undefined ? `on ${worker}` : `on ${worker}: ${lastAction}`, usage);
    if (tail === undefined) return;
    this.#open();
    while (this.#size < tail.offset) {
      if (!this.#append(await read(this.#size))) return;
    }
    this.#append(tail);
  }

  /** Without the whole transcript, as from a lost worker, what was mirrored stays. */
  close(transcript?: string): void {
    this.#isClosed = true;
    if (transcript !== undefined) {
      this.#open();
      writeFileSync(`${this.#output}.draft`, transcript);
      renameSync(`${this.#output}.draft`, this.#output);
    }
    // Its presence is what tells a reader that no more is coming.
    writeRecord(jobFile(this.#subject.folder, "result"), {});
  }

  get #size(): number {
    return statSync(this.#output, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** The transcript grows for as long as this process lives, so it stands in for the supervisor. */
  #open(): void {
    if (this.#isOpen) return;
    this.#isOpen = true;
    openTranscript(this.#subject);
    const ticket: Ticket = { supervisor: identify(process.pid) };
    writeRecord(jobFile(this.#subject.folder, "started"), ticket);
  }

  /** Returns whether the chunk held anything new. */
  #append(chunk: Chunk | undefined): boolean {
    if (chunk === undefined || this.#isClosed || chunk.offset > this.#size) return false;
    const news = Buffer.from(chunk.bytes, "base64").subarray(this.#size - chunk.offset);
    if (news.length > 0) appendFileSync(this.#output, news);
    return news.length > 0;
  }
}
