import type { Duty, Span } from "./duty.ts";

export interface Source {
  /** Absolute. */
  path: string;
  role: "charter" | "tenets";
  sha256: string;
  bytes: number;
}

export interface CharterSettings {
  title: string;
  lengthMs: number;
  timezone?: string;
  /** The plan that the window runs, as an absolute path. */
  plan?: string;
  /** Where reports go unless a duty says otherwise. Empty means the configured sinks. */
  sinks: string[];
  /** Left out when the charter is silent, so that the config decides. */
  agentId?: string;
  scope?: string;
}

/** A value of the current sources that a proof must repeat, so that one from memory fails once they change. */
export interface ChallengeFact {
  name: string;
  value: string;
}

/** Plain JSON, so it can be journalled as it is. */
export interface Charter {
  /** SHA-256 of the sources' hashes, the settings and the duties: what the operator approves. */
  digest: string;
  settings: CharterSettings;
  /** The charter first. */
  sources: [Source, ...Source[]];
  duties: Duty[];
  challengeFacts: ChallengeFact[];
  /** Operative wording that the author marked as no duty. */
  informative: { span: Span; statement: string; reason: string }[];
}

export type ProblemCode =
  | "no-timing"
  | "vague-timing"
  | "unknown-actor"
  | "no-check"
  | "no-executor"
  | "compound-clause"
  | "conflict"
  | "outside-window"
  | "bad-binding"
  | "bad-setting"
  | "open-fence"
  | "no-duties";

/** Text to paste in place of a problem's span. */
export interface Fix {
  kind: "rewrite" | "bind" | "informative";
  text: string;
}

export interface CharterProblem {
  code: ProblemCode;
  span: Span;
  excerpt: string;
  message: string;
  /** The best first. */
  fixes: [Fix, ...Fix[]];
}

/** With any problem, `charter` is only what did compile, to show. No window may open on it. */
export interface Compilation {
  charter: Charter;
  problems: CharterProblem[];
  /** Sentences in which no duty was found. They are shown, since no list of words finds every one. */
  prose: { span: Span; statement: string }[];
}

export interface CharterRequest {
  /** The charter's absolute path. */
  file: string;
  /** The repository's root or, outside one, the folder that paths are relative to. */
  root: string;
  /** The absolute path of the plan given on the command line. */
  plan?: string | undefined;
  /** Absolute paths of tenets, besides those that the front matter names. */
  tenets?: string[] | undefined;
}
