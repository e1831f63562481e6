// A git hook that starts Pawl passes these on, and they would point every workspace at the user's checkout.
const GIT_PLACES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

// With these, an agent or a hook could act as the operator.
const OWN_TOKENS = ["PAWL_TOKEN", "PAWL_GITHUB_TOKEN"];

// Whoever has these can run any command on every worker.
const TEMPORAL_CREDENTIAL = /^TEMPORAL_(API_KEY$|TLS|GRPC_META_)/;

function isLeftOut(name: string): boolean {
  return GIT_PLACES.includes(name) || OWN_TOKENS.includes(name) || TEMPORAL_CREDENTIAL.test(name);
}

/** The user's environment, as git, agents and checks get it. */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isLeftOut(name)));
}
