import { specOf } from "../../engine/decide/specs.ts";
import { productOf } from "./checks.ts";

/** The user's plan. Tasks are numbered by position, so an edit may renumber them. */
export class Plan {
  #drafts;
  #texts = 0;

  constructor(drafts, hasWaves: boolean) {
    this.#drafts = [];
    let wave = 1;
    for (const { needs, opensWave, ...draft } of drafts) {
      wave += Number(opensWave);
      const needed = this.#drafts.filter((_, position) => needs.includes(position));
      this.#drafts.push({ ...draft, needed, wave: hasWaves ? wave : undefined, digest: this.#newText() });
    }
  }

  specs() {
    const idOf = (draft) => String(this.#drafts.indexOf(draft) + 1);
    return this.#drafts.map((draft) => {
      const { digest, wave, files, kind, agent } = draft;
      const needs = draft.needed.filter((need) => this.#drafts.includes(need)).map(idOf);
      const checks = kind === "unchecked" || kind === "manual" ? [] : [{ command: productOf(digest) }];
      const traits = {
        manual: kind === "manual",
        leavesRed: kind === "tests-first",
        needsApproval: kind === "approved",
      };
      return specOf(idOf(draft), { digest, wave, needs, files, checks, agent, ...traits });
    });
  }

  /** How the agent that gets this text always misbehaves, if it does. */
  habitOf(digest: string) {
    return this.#drafts.find((draft) => draft.digest === digest)?.habit;
  }

  get size() {
    return this.#drafts.length;
  }

  reword(position: number) {
    this.#drafts[position].digest = this.#newText();
  }

  /** Returns a function that puts the task back. */
  remove(position: number) {
    const before = this.#drafts;
    this.#drafts = before.toSpliced(position, 1);
    return () => {
      this.#drafts = before;
    };
  }

  insert(position: number) {
    const { wave } = this.#drafts[position];
    const draft = { needed: [], files: [], kind: "plain", wave, digest: this.#newText() };
    this.#drafts = this.#drafts.toSpliced(position, 0, draft);
  }

  #newText() {
    return `text${++this.#texts}`;
  }
}
