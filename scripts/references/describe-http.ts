import { agentOptions, checkOptions } from "../../src/app/options.ts";
import { groupBy } from "../../src/core/group-by.ts";
import type { Operation } from "../../src/operations/operation.ts";
import { fieldsOf, jsonSchemaOf } from "../../src/server/json-schema.ts";
import { describeApi } from "../../src/server/openapi.ts";
import type { Route } from "../../src/server/route.ts";
import { code, codes, linkTo, page, table } from "./markdown.ts";

/** Fields that many operations take, which the page lists once. */
const SHARED = Object.entries({
  "agent fields": Object.keys(agentOptions.shape),
  "check fields": Object.keys(checkOptions.shape),
});

const INTRODUCTION = `The routes of \`pawl serve\`. [The server](../server.md#the-api) explains the token, the fields and the errors, and
\`GET /openapi.json\` has the type of every field and of every answer.

A route that is shown with \`GET\` under \`/api/\` only reads, and takes a \`POST\` too. Fields in bold are required.
_202_ marks work that goes on after the answer, and _operator_ an action that gives authority.`;

export function describeHttp(routes: Route[]): string {
  const isOfApi = ({ path }: Route): boolean => path.startsWith("/api/");
  // Of an operation's two routes, its GET.
  const ofApi = routes.filter(
    (route) => isOfApi(route) && (route.method === "get" || !route.operation.readOnly),
  );
  const families = groupBy(
    ofApi.toSorted((a, b) => (a.path < b.path ? -1 : 1)),
    ({ operation: { name } }) => (name.includes(".") ? name.split(".")[0] : undefined),
  );
  const listOperations = (members: Route[] = []): string =>
    table(["Route", "Does", "Fields"], members.map(describeOperation));

  return page("HTTP reference", "src/server and src/operations", [
    INTRODUCTION,
    "## The server's own",
    table(["Route", "Does"], listOwnRoutes()),
    "## Runs and upkeep",
    listOperations(families.get(undefined)),
    ...[...families].flatMap(([family, members]) =>
      family ? [`## ${family}`, listOperations(members)] : [],
    ),
    "## Other paths to operations",
    "Each takes the fields of its operation. A `:parameter` of the path is one of them.",
    table(
      ["Route", "Operation", "Other answers"],
      routes.filter((route) => !isOfApi(route)).map(describeAlias),
    ),
    "## Shared fields",
    SHARED.map(([name, fields]) => `- The ${name} are ${codes(fields)}.`).join("\n"),
  ]);
}

function listOwnRoutes(): string[][] {
  const { paths } = describeApi([]) as { paths: Record<string, Record<string, { summary: string }>> };
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary }]) => [nameRoute(method, path), summary]),
  );
}

function describeOperation({ method, path, operation }: Route): string[] {
  const { summary, lasting, authority } = operation;
  const marks = [lasting && "_202_", authority === "operator" && "_operator_"];
  return [nameRoute(method, path), [summary, ...marks].filter(Boolean).join(" "), listFields(operation)];
}

function listFields(operation: Operation): string {
  const input = jsonSchemaOf(operation.input, "input");
  const names = [...fieldsOf(input).keys()];
  const shared = SHARED.filter(([, fields]) => fields.every((field) => names.includes(field)));
  const own = names.filter((name) => !shared.some(([, fields]) => fields.includes(name)));
  const required = own.filter((name) => input.required?.includes(name));
  return [
    ...required.map((name) => `**${code(name)}**`),
    ...own.filter((name) => !required.includes(name)).map(code),
    ...shared.map(([name]) => linkTo("Shared fields", name)),
  ].join(", ");
}

function describeAlias({ method, path, operation, statuses = {} }: Route): string[] {
  const answers = Object.entries(statuses).map(([status, meaning]) => `${status}: ${meaning}`);
  return [nameRoute(method, path), code(operation.name), answers.join(" ")];
}

function nameRoute(method: string, path: string): string {
  return code(`${method.toUpperCase()} ${path}`);
}
