// The layers of docs/architecture.md, highest first. Imports point down this list only.
const layers = [
  ["cli"],
  ["server", "mcp", "library"],
  ["operations"],
  ["app"],
  ["windows"],
  ["loops"],
  ["projects"],
  ["queues"],
  ["plans", "pulls"],
  ["remote"],
  ["engine"],
  ["gates", "outbox", "agents", "trackers", "schedules"],
  ["journal", "git", "config"],
  ["process"],
  ["core"],
];

const folders = (names) => `^src/(${names.join("|")})/`;

const layerRules = layers.slice(1).map((layer, index) => ({
  name: `${layer.join("-")}-imports-downward`,
  severity: "error",
  from: { path: folders(layer) },
  to: { path: folders(layers.slice(0, index + 1).flat()) },
}));

module.exports = {
  forbidden: [
    ...layerRules,
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "the-adjudicator-shares-nothing-with-the-ledger",
      severity: "error",
      from: { path: "^src/windows/enforcement/adjudicate\\.ts$" },
      to: { path: "^src/windows/(ledger|store)/", reachable: true },
    },
    {
      name: "web-takes-only-types-and-formatters",
      severity: "error",
      from: { path: "^web/" },
      to: {
        path: "^src/",
        pathNot: "^src/(core/(duration|errors|timeline|usage)|gates/gate)\\.ts$",
        dependencyTypesNot: ["type-only"],
      },
    },
    {
      name: "decisions-do-no-io",
      severity: "error",
      from: { path: "^src/(core|engine/(state|decide))/" },
      to: {
        path: "^(node:)?(fs|child_process|net|http|os)|^src/(journal|git|process)/",
        dependencyTypesNot: ["type-only"],
      },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
