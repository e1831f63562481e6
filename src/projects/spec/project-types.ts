export const PROJECT_TYPES = [
  "web_app",
  "code_project",
  "research",
  "content",
  "ops",
  "qa",
  "knowledge_base",
  "infra_audit",
  "assistant_workflow",
] as const;

export type ProjectType = (typeof PROJECT_TYPES)[number];

/** What a contract of each type tends to forget. It prompts the spec's author, and adds no work by itself. */
export const DIMENSIONS: Record<ProjectType, string> = {
  web_app: "each user journey, sign-in and permissions, stored data, error pages, accessibility, deployment",
  code_project: "the public interface, bad input, tests, documentation, packaging",
  research: "the questions answered, sources, method, results that can be reproduced, limits",
  content: "the audience, each piece, facts and links, style, who may publish",
  ops: "a rehearsal, rollback, monitoring, access, the runbook",
  qa: "the behaviour covered, test data, flaky tests, how defects are reported",
  knowledge_base: "coverage, sources, navigation, links, how it is kept current",
  infra_audit: "the inventory, read-only access, evidence for each finding, severity, remedies",
  assistant_workflow: "triggers, permissions, hand-over to a person, failures, an example run",
};

// The first match wins. An assistant's workflow has no words of its own, and must be asked for.
const CUES: [ProjectType, RegExp][] = [
  ["infra_audit", /\b(infrastructure|infra|security|cloud) audit|巡检|基础设施审计|安全审计/i],
  ["knowledge_base", /\b(knowledge base|wiki|handbook)\b|知识库/i],
  ["web_app", /\b(web ?app|website|web site|front-?end|dashboard)\b|网站|网页|前端/i],
  ["code_project", /\b(library|cli|api|sdk|compiler|parser)\b|命令行|代码库/i],
  ["qa", /\b(qa|test suite|regression tests?)\b|回归测试|测试套件/i],
  ["research", /\b(research|survey|literature)\b|调研|研究/i],
  ["content", /\b(articles?|blog posts?|newsletter|copywriting)\b|文章|文案/i],
  ["ops", /\b(runbook|on-call|monitoring|backups?|rollout)\b|运维|监控/i],
];

export function guessType(brief: string): ProjectType {
  return CUES.find(([, cue]) => cue.test(brief))?.[0] ?? "code_project";
}
