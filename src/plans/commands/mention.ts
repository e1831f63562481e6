/** What the plan says that a command will do. `output` is anything that a reader must judge. */
export type Expectation = "pass" | "fail" | "no-match" | "output";

/** A command somewhere in a task's text. */
export interface Mention {
  command: string;
  line: number;
  /** `check`: given as the task's acceptance. `step`: the task says to run it. `prose`: it is only named. */
  role: "check" | "step" | "prose";
  expects?: Expectation;
  /** Where an earlier `cd` of the same block leads. */
  folder?: string;
}
