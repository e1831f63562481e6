import type * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { begunView } from "./call-route.ts";
import { errorView } from "./errors.ts";
import { fieldsOf, type JsonSchema, jsonSchemaOf } from "./json-schema.ts";
import type { Route } from "./route.ts";
import { passView, signInRequest } from "./sign-in.ts";

const REFUSALS = {
  400: "The input is wrong.",
  401: "The token is missing, wrong or expired.",
  403: "The Host or Origin is not this server's, or the caller lacks the authority.",
  404: "What the input names does not exist.",
  409: "The present state does not allow it.",
  413: "The body is larger than 1 MiB.",
  503: "The feature is switched off or not set up.",
};

const PARAMETER = /:(\w+)/g;

/** The OpenAPI 3.1 document, made from the schemas that the operations really use. */
export function describeApi(routes: Route[]): object {
  const schemas = new Components();
  const paths: Record<string, object> = describeOwnPaths(schemas);
  for (const route of routes) {
    const path = route.path.replace(PARAMETER, "{$1}");
    paths[path] = { ...paths[path], [route.method]: describeRoute(route, schemas) };
  }
  const error = schemas.add("Error", errorView, "output");
  const responses = Object.entries(REFUSALS).map(([status, meaning]) => [
    status,
    describeJson(meaning, error),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Pawl", version: manifest.version, description: manifest.description },
    servers: [{ url: "/" }],
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas: schemas.named,
      responses: Object.fromEntries(responses),
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
    },
  };
}

class Components {
  readonly named: Record<string, JsonSchema> = {};

  add(name: string, schema: z.ZodType, io: "input" | "output"): JsonSchema {
    const $ref = `#/components/schemas/${name}`;
    // A recursive schema points at its own root, which is no longer that of the document.
    const text = JSON.stringify(jsonSchemaOf(schema, io)).replaceAll('"$ref":"#', `"$ref":"${$ref}`);
    this.named[name] = JSON.parse(text);
    return { $ref };
  }
}

function describeRoute({ method, path, operation, statuses = {} }: Route, schemas: Components): object {
  const { name, summary, authority, readOnly = false, lasting } = operation;
  const input = jsonSchemaOf(operation.input, "input");
  const inPath = [...path.matchAll(PARAMETER)].map(([, parameter]) => parameter);
  const parameters = [...fieldsOf(input)]
    .filter(([field]) => method === "get" || inPath.includes(field))
    .map(([field, schema]) => ({
      name: field,
      in: inPath.includes(field) ? "path" : "query",
      required: inPath.includes(field) || (input.required?.includes(field) ?? false),
      schema,
    }));

  const required = input.required?.filter((field) => !inPath.includes(field));
  const body =
    inPath.length === 0 ? schemas.add(`${name}.input`, operation.input, "input") : { ...input, required };
  const output = schemas.add(`${name}.output`, operation.output, "output");
  const responses: Record<string, object> = { 200: describeJson("Done.", output) };
  if (lasting)
    responses[202] = describeJson("It has begun, and goes on.", schemas.add("Begun", begunView, "output"));
  for (const status of Object.keys(REFUSALS))
    responses[status] = { $ref: `#/components/responses/${status}` };
  for (const [status, meaning] of Object.entries(statuses))
    responses[status] = describeJson(meaning, { anyOf: [output, { $ref: "#/components/schemas/Error" }] });

  return {
    operationId: `${method}${path.replace(/\W+/g, "_")}`,
    summary,
    tags: [name.split(".")[0]],
    "x-authority": authority,
    "x-read-only": readOnly,
    parameters,
    requestBody: method === "post" ? describeJson("The input.", body) : undefined,
    responses,
  };
}

function describeOwnPaths(schemas: Components): Record<string, object> {
  function describeGet(
    operationId: string,
    summary: string,
    type: string,
    parameters: object[] = [],
  ): object {
    const done = { description: summary, content: { [type]: {} } };
    return { get: { operationId, summary, parameters, responses: { 200: done } } };
  }
  const position = { type: "integer", minimum: 0 };
  return {
    "/events": describeGet("get_events", "Follow the journal's events.", "text/event-stream", [
      { name: "Last-Event-ID", in: "header", schema: position },
      { name: "after", in: "query", schema: position },
      { name: "stream", in: "query", schema: { type: "string" } },
    ]),
    "/metrics": describeGet("get_metrics", "Prometheus metrics.", "text/plain"),
    "/openapi.json": describeGet("get_openapi", "The OpenAPI document of every route.", "application/json"),
    "/session": {
      post: {
        operationId: "post_session",
        summary: "Trade the single-use code of `pawl ui` for a token that expires.",
        security: [],
        requestBody: describeJson("The code.", schemas.add("SignIn", signInRequest, "input")),
        responses: {
          200: describeJson("Signed in.", schemas.add("Pass", passView, "output")),
          401: { $ref: "#/components/responses/401" },
        },
      },
    },
  };
}

function describeJson(description: string, schema: JsonSchema): object {
  return { description, content: { "application/json": { schema } } };
}
