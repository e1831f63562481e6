import { escapeRegExp } from "./text.ts";

export type Environment = Record<string, string | undefined>;
export type Mask = (text: string) => string;

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(^|_)(PAT|PASS|AUTH))S?(_|$)/i;
const NAMES_A_SETTING = /_(FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD)$|^GIT_CONFIG_KEY_/i;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s@/]+)@/;
const SHORTEST_SECRET = 8;

/** Even of a value that is known to be secret, a shorter line cannot be told from ordinary output. */
export const SHORTEST_MASKABLE = 4;

/** Replaces the values of secret variables with `[masked NAME]`. Those in `known` are secret whatever they look like. */
export function createMask(environment: Environment, known: Record<string, string> = {}): Mask {
  const names = new Map<string, string>();
  function add(name: string, secrets: string[]): void {
    for (const secret of secrets) {
      names.set(secret, name);
      // Agents print JSON, in which a secret may be escaped.
      names.set(JSON.stringify(secret).slice(1, -1), name);
    }
  }
  for (const [name, value = ""] of Object.entries(environment))
    add(name, secretsIn(name, value).filter(isWorthMasking));
  for (const [name, value] of Object.entries(known)) {
    const lines = value.split("\n").map((line) => line.trim());
    add(
      name,
      lines.filter((line) => line.length >= SHORTEST_MASKABLE),
    );
  }
  if (names.size === 0) return (text) => text;

  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(escapeRegExp).join("|"), "g");
  return (text) => text.replace(pattern, (secret) => `[masked ${names.get(secret)}]`);
}

/** Only strings are masked, so that a secret which looks like a number cannot break the document. */
export function maskedJson(mask: Mask, document: unknown): string {
  return JSON.stringify(document ?? null, (_key, value) => (typeof value === "string" ? mask(value) : value));
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !NAMES_A_SETTING.test(name);
}

function secretsIn(name: string, value: string): string[] {
  // Output is masked line by line, so each line of a key file is a secret of its own.
  if (isSecretName(name)) return value.split(/\r?\n/);
  return URL_PASSWORD.exec(value)?.slice(1) ?? [];
}

/** Masking a plain word such as `postgres` would garble ordinary text. */
function isWorthMasking(value: string): boolean {
  return value.length >= SHORTEST_SECRET && !/^[a-z]{1,11}$/.test(value);
}
