import type { TLSConfig } from "@temporalio/client";
import { InputError } from "../../core/errors.ts";
import type { Environment } from "../../core/secrets.ts";
import { readBytesIfPresent } from "../../process/files.ts";

const HEADER_PREFIX = "TEMPORAL_GRPC_META_";

interface Credentials {
  tls: TLSConfig | false;
  apiKey?: string;
  metadata: Record<string, string>;
}

/** From the variables that Temporal's own tools read. A key or any TLS setting turns TLS on, unless TEMPORAL_TLS says no. */
export function readCredentials(env: Environment): Credentials {
  const apiKey = env.TEMPORAL_API_KEY?.trim() || undefined;
  const tls: TLSConfig = {
    clientCertPair: readClientPair(env),
    serverRootCACertificate: readPem(env, "TEMPORAL_TLS_SERVER_CA_CERT"),
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  const isImplied = [apiKey, ...Object.values(tls)].some((value) => value !== undefined);
  return { tls: (readSwitch(env.TEMPORAL_TLS) ?? isImplied) && tls, apiKey, metadata: readHeaders(env) };
}

/** A value that cannot be read must not quietly mean "no TLS". */
function readSwitch(value = ""): boolean | undefined {
  const word = value.trim().toLowerCase();
  if (word === "") return undefined;
  if (word === "true" || word === "1") return true;
  if (word === "false" || word === "0") return false;
  throw new InputError({ message: `TEMPORAL_TLS is "${value}".`, fix: "Set it to true or false." });
}

function readClientPair(env: Environment): TLSConfig["clientCertPair"] {
  const crt = readPem(env, "TEMPORAL_TLS_CLIENT_CERT");
  const key = readPem(env, "TEMPORAL_TLS_CLIENT_KEY");
  if (crt !== undefined && key !== undefined) return { crt, key };
  if (crt === undefined && key === undefined) return undefined;
  throw new InputError({
    message: "A client certificate and its key go together, and only one is set.",
    fix: "Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH.",
  });
}

function readPem(env: Environment, name: string): Buffer | undefined {
  const [data, path] = [env[`${name}_DATA`], env[`${name}_PATH`]];
  if (data && path)
    throw new InputError({ message: `Both ${name}_DATA and ${name}_PATH are set.`, fix: "Unset one." });
  if (!path) return data ? Buffer.from(data) : undefined;
  const content = readBytesIfPresent(path);
  if (content !== undefined) return content;
  throw new InputError({ file: path, message: "There is no such file.", fix: `Correct ${name}_PATH.` });
}

function readHeaders(env: Environment): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (name.startsWith(HEADER_PREFIX) && value)
      headers[name.slice(HEADER_PREFIX.length).toLowerCase().replaceAll("_", "-")] = value;
  }
  return headers;
}
