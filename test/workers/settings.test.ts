import { describe, expect } from "vitest";
import { parseConfig } from "../../src/config/parse-config.ts";
import { projectNameIn } from "../../src/remote/choose-link.ts";
import { readCredentials } from "../../src/remote/temporal/credentials.ts";
import { planOf, test } from "../support/project.ts";

describe("settings", () => {
  const read = (yaml: string) => parseConfig(`temporal: ${yaml}`, "config.yaml").temporal;

  test("are an address, false or a map", () => {
    expect(read("ｔｅｍｐｏｒａｌ.test：7233")).toEqual({ address: "temporal.test:7233" });
    expect(read("false")).toEqual({ address: false });
    expect(read("{ label: GPU, lostAfter: 30s }")).toEqual({ label: "gpu", lostAfter: 30_000 });
  });

  test.for([
    ["https://temporal.test", "no scheme"],
    ["{ lostAfter: 1s }", "at least 3s"],
    ["{ remote: --upload-pack=x }", "name of a git remote"],
    ["{ label: a/b }", "letters, digits"],
    ["{ apiKey: abc }", "apiKey"],
  ])("refuse %s", ([yaml, cause]) => expect(() => read(yaml)).toThrow(cause));

  test("name one task queue, however the remote is reached", () => {
    const urls = [
      "git@host.test:acme/Shop.git\n",
      "https://host.test/acme/shop/",
      "/srv/shop/.git",
      "host:shop.git/",
    ];
    expect(urls.map(projectNameIn)).toEqual(Array(4).fill("shop"));
  });

  test("of a task carry its label to its checks", async ({ project }) => {
    project.init({
      "plan.md": planOf([{ text: "**Runs on:** `GPU`" }, { text: "Runs on: any old laptop" }]),
    });
    const { tasks } = await project.json("plan", "check", "plan.md");
    expect(tasks.map(({ runsOn, checks }) => [runsOn, checks[0].runsOn])).toEqual([
      ["gpu", "gpu"],
      [undefined, undefined],
    ]);
  });
});

describe("credentials", () => {
  test("turn TLS on, unless TEMPORAL_TLS says no", () => {
    const cases = [
      {},
      { TEMPORAL_TLS: "TRUE" },
      { TEMPORAL_API_KEY: "k" },
      { TEMPORAL_TLS_SERVER_NAME: "n" },
    ];
    expect(cases.map((env) => readCredentials(env).tls !== false)).toEqual([false, true, true, true]);
    const plain = { TEMPORAL_API_KEY: "k", TEMPORAL_TLS: "0", TEMPORAL_GRPC_META_X_TEAM: "a" };
    expect(readCredentials(plain)).toEqual({ tls: false, apiKey: "k", metadata: { "x-team": "a" } });
  });

  test.for([
    [{ TEMPORAL_TLS: "yes" }, "true or false"],
    [{ TEMPORAL_TLS_CLIENT_CERT_DATA: "pem" }, "go together"],
    [{ TEMPORAL_TLS_SERVER_CA_CERT_PATH: "no-such.pem" }, "no such file"],
    [{ TEMPORAL_TLS_CLIENT_KEY_DATA: "pem", TEMPORAL_TLS_CLIENT_KEY_PATH: "key" }, "Unset one"],
  ])("refuse %o", ([env, cause]) => expect(() => readCredentials(env)).toThrow(cause));
});
