import { expect, test } from "vitest";
import { createMask, maskedJson } from "../../src/core/secrets.ts";

test.each([
  ["ANTHROPIC_API_KEY", "sk-ant-123456", "key=sk-ant-123456;", "key=[masked ANTHROPIC_API_KEY];"],
  ["db_password", 'p"ss.w*rd(1)', '{"text":"p\\"ss.w*rd(1)"}', '{"text":"[masked db_password]"}'],
  [
    "DATABASE_URL",
    "mysql://app:s3cr3t-pw@db",
    "mysql://app:s3cr3t-pw@db",
    "mysql://app:[masked DATABASE_URL]@db",
  ],
  ["DEPLOY_KEY", "first-line-1\nsecond-line-2", "second-line-2", "[masked DEPLOY_KEY]"],
])("masks %s", (name, value, text, masked) => {
  expect(createMask({ [name]: value })(text)).toBe(masked);
});

test.each([
  ["POSTGRES_PASSWORD", "postgres"],
  ["API_KEY", "short"],
  ["SSH_AUTH_SOCK", "/run/agent.sock"],
  ["KEYBOARD", "de-latin1"],
  ["GIT_AUTHOR_EMAIL", "someone@example.invalid"],
])("leaves %s alone", (name, value) => {
  expect(createMask({ [name]: value })(value)).toBe(value);
});

test("a secret that looks like a number leaves a JSON document whole", () => {
  const json = maskedJson(createMask({ API_KEY: "12345678" }), { at: 1712345678000, text: "12345678" });
  expect(JSON.parse(json)).toEqual({ at: 1712345678000, text: "[masked API_KEY]" });
});
