// What a simple command does, told from its program and arguments.

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:\\S{0,200}/)?(?:${patterns.join("|")})(?=\\s|\\)|$)`);
}

const PACKAGE_MANAGER = String.raw`(?:npm|pnpm|yarn|bun|deno|composer|turbo|nx)(?: (?:-[wFC]|--filter|--prefix|--cwd|--dir|workspace) \S+| -\S+)*`;
const BUILD_TOOL = String.raw`(?:make|just|task|rake|mise)(?: -C \S+| -\S+)*`;
const SCRIPT = String.raw`(?:${PACKAGE_MANAGER}|${BUILD_TOOL})(?: run(?: (?:-[wF]|--filter|--workspace|--cwd) \S+| -\S+){0,4}| task)?`;
const INTERPRETER = String.raw`(?:(?:ba|z)?sh|node|python3?|tsx|ts-node|bun|ruby|php|perl|Rscript|pwsh)(?: -\S+)*`;
const CHECKING = "test|spec|check|lint|verif[yi]|validate|build|compile|e2e|smoke";

const TEST_PROGRAMS = [
  "pytest|py.test|unittest|tox|nox|jest|vitest|mocha|ava|bats|rspec|phpunit|pest|ctest|cypress run|playwright test",
  String.raw`(?:go|cargo|dotnet|swift|mix|flutter|dart|zig|bazel|sbt|stack|cabal|rails|ng|forge) (?:\+\S+ )?(?:test|nextest)`,
  "(?:node|tsx) --test|(?:python3?|php) (?:manage.py|artisan) test",
];

const TEST_RUNNERS = [
  ...TEST_PROGRAMS,
  String.raw`(?:node|tsx)(?: \S+)* --test`,
  String.raw`${SCRIPT} (?:t|\S*(?:test|e2e)\S*)`,
  String.raw`(?:mvnw?|gradlew?|xcodebuild)(?: \S+)* \S*[tT]est\S*`,
  String.raw`${INTERPRETER} \S*(?:test|spec)\S*`,
];

/** Known by the program itself, and not by a word in a script's name. */
export const IS_TEST_PROGRAM = anyOf(...TEST_PROGRAMS);

export const RUNS_TESTS = anyOf(...TEST_RUNNERS);

/** Its exit code says whether the tree is good. */
export const VERIFIES = anyOf(
  ...TEST_RUNNERS,
  String.raw`${SCRIPT} (?:ci:\S+|\S*(?:${CHECKING}|types|tsc|vet|clippy|coverage)\S*)`,
  `${BUILD_TOOL} ci`,
  "make(?: all| ci| -j\\S*)?$",
  "tsc|vue-tsc|svelte-check|eslint|stylelint|oxlint|biome|mypy|pyright|flake8|pylint|ruff check|rubocop|shellcheck",
  "golangci-lint|staticcheck|phpstan|markdownlint\\S*|yamllint|actionlint|hadolint|swiftlint|py_compile|compileall|pre-commit run",
  "(?:go|cargo|dotnet|swift|mix|flutter|dart|zig|bazel|next|vite|ng) (?:build|vet|check|clippy|compile|analyze|lint)",
  "mvnw?|gradlew?|cmake --build|(?:terraform|openspec) validate|helm lint|(?:ba)?sh -n",
  String.raw`\S+(?: \S+)* --(?:check|exit-code)|git diff(?: \S+)* --quiet`,
  String.raw`test|\[\[?|true|false|exit|!|cmp|diff|jq -e|(?:grep|rg)(?: -\S+)* (?:-\w*q\w*|--quiet)`,
  String.raw`${INTERPRETER} \S*(?:${CHECKING})\S*`,
  String.raw`(?<=/)\S*(?:${CHECKING})\S*|(?:${CHECKING})\S*\.sh`,
);

export const RUNS_INLINE_CODE = anyOf(`${INTERPRETER} -[ec]`);

export const SEARCHES = anyOf("[ef]?grep|rg|ag|git grep");

export const CHANGES_HISTORY = anyOf(
  String.raw`git(?: -[cC] \S+)* (?:add|commit|push|pull|merge|rebase|tag|checkout|switch|stash|reset|restore|clean|cherry-pick|worktree|rm|mv|init|fetch|clone)`,
  "jj (?:commit|describe|desc|new|squash|git)|gh (?:pr|issue|release|repo) (?:create|merge|close|edit|ready|comment|delete)",
);

const SHIPPING = "deploy|publish|release|ship|land";

export const DEPLOYS = anyOf(
  String.raw`${SCRIPT} (?:${SHIPPING})(?![:_-](?:test|check|lint))\S*`,
  String.raw`(?:${INTERPRETER} (?:\S*/)?)?(?:${SHIPPING})(?![\w.-]*(?:test|spec|check))(?:[._-]\S*)?`,
  String.raw`(?!grep|rg|echo|test|pytest|ls|cat|cd|mkdir)[\w.-]+ (?:deploy|publish|land)`,
  "(?:terraform|tofu|pulumi) (?:apply|destroy|up)|kubectl (?:apply|delete|rollout)|helm (?:install|upgrade)",
  "docker push|twine upload|gem push|vercel|npm version|ssh|scp",
);

export const NEVER_ENDS = anyOf(
  String.raw`${SCRIPT} (?:(?:dev|start|serve|server|preview|storybook|watch)(?::\S+)?|\S+[:-](?:watch|serve)|test:ui)`,
  String.raw`\S+(?: \S+)* --watch(?:All)?(?! false)|tsc(?: \S+)* -w|tail(?: \S+)* -[fF]`,
  String.raw`(?:playwright test|vitest)(?: \S+)* --(?:ui|debug)|playwright (?:show-report|codegen)|prisma studio`,
  "(?:next|nuxt|astro|wrangler|vite|tauri|fastapi) (?:dev|start|preview)|vite$|(?:cargo|vitest|dotnet) watch",
  "(?:ng|hugo|jekyll|mkdocs|rails|webpack|php artisan) (?:serve|server|s)|(?:flask|streamlit|flutter) run",
  String.raw`uvicorn|gunicorn|nodemon|http\.server|http-server|watch|\S+ manage\.py runserver|cypress open|(?:node|python3?) (?:\S*/)?server\.\w+$`,
  String.raw`docker[ -]compose(?: \S+)* up(?!.* (?:--abort-on-container-exit|--exit-code-from))`,
);

/** It prints something for a person to read, and succeeds whatever that is. */
export const INSPECTS = anyOf(
  "cat|ls|head|tail|wc|echo|printf|pwd|tree|find|less|more|open|code|stat|file|du|sort|uniq|cut|tee|sed -n|jq(?! -e)",
  "git(?! .*--(?:exit-code|quiet|check|error-unmatch)) (?:diff|status|log|show|branch|blame|ls-files)",
  String.raw`jj (?:st|status|log|diff)|gh \S+ (?:view|list|status|checks|diff)|npm (?:view|info)`,
);

/** It does part of the work, or prepares for it. */
export const PREPARES = anyOf(
  "mkdir|rm|rmdir|mv|cp|touch|chmod|ln|sed|export|source|cd|brew|apt|apt-get",
  `(?:${PACKAGE_MANAGER}|pip3?|uv|uv pip|poetry|cargo|go|bundle|gem) (?:install|i|ci|add|remove|uninstall|get|init|sync|mod)`,
  String.raw`\S+(?: \S+)* (?:--write|--fix|--update-?[sS]napshots?)|${SCRIPT} \S+:fix`,
  "(?:(?:cargo|go) fmt|ruff format|black)(?!.* --(?:check|diff))",
  "prisma (?:migrate (?:dev|reset)|db (?:push|seed))|supabase db (?:reset|push)|alembic (?:up|down)grade",
);

const OTHER_PROGRAM = anyOf(
  "npm|npx|pnpm|yarn|bunx?|deno|node|tsx|python3?|pip3?|uvx?|poetry|ruff|go|cargo|make|just|git|gh|jj|docker|docker-compose",
  "(?:ba|z)?sh|ruby|bundle|rails|rake|php|composer|dotnet|swift|mix|flutter|dart|java|Rscript|curl|wget|awk|sleep|kubectl",
);

const KNOWN = [OTHER_PROGRAM, VERIFIES, SEARCHES, INSPECTS, PREPARES, NEVER_ENDS, DEPLOYS];

export function isKnownProgram(simpleCommand: string): boolean {
  return KNOWN.some((pattern) => pattern.test(simpleCommand));
}
