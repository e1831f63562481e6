import { expect, test } from "vitest";
import { describeCli } from "../../scripts/references/describe-cli.ts";
import { describeConfig } from "../../scripts/references/describe-config.ts";
import { describeHttp } from "../../scripts/references/describe-http.ts";
import { publishConfigSchema } from "../../scripts/references/shape-config.ts";
import { createProgram } from "../../src/cli/program.ts";
import { listRoutes } from "../../src/server/list-routes.ts";

test.for([
  ["docs/reference/cli.md", () => describeCli(createProgram())],
  ["docs/reference/config.md", describeConfig],
  ["docs/reference/http.md", async () => describeHttp(await listRoutes())],
  ["schema/config.schema.json", publishConfigSchema],
] as const)("%s is in step; `npm run references` rewrites it", async ([file, generate]) => {
  await expect(await generate()).toMatchFileSnapshot(`../../${file}`);
});
