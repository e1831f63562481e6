export function sha256(data: string | Buffer): string {
  // Loaded on first use: it takes milliseconds, and reading commands never hash.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest("hex");
}

/** A short, stable name for a list of values. */
export function digestOf(values: unknown[], length = 16): string {
  return sha256(JSON.stringify(values)).slice(0, length);
}
