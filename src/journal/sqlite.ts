import { createRequire } from "node:module";
import type BetterSqlite3 from "better-sqlite3";
import { hasCode, InputError, messageOf } from "../core/errors.ts";

export type Database = BetterSqlite3.Database;
export type Statement = BetterSqlite3.Statement;
export type Transaction = BetterSqlite3.Transaction<(work: () => unknown) => unknown>;

// Version 13 crashes Node 20, which gets version 12 under an alias.
const PACKAGE = Number.parseInt(process.versions.node, 10) >= 22 ? "better-sqlite3" : "better-sqlite3-node20";

export function openDatabase(file: string, options: BetterSqlite3.Options): Database {
  try {
    const Sqlite: typeof BetterSqlite3 = createRequire(import.meta.url)(PACKAGE);
    return new Sqlite(file, options);
  } catch (error) {
    // The last is how the driver says that its install script never ran.
    if (
      !hasCode(error, "MODULE_NOT_FOUND", "ERR_DLOPEN_FAILED") &&
      !messageOf(error).includes("bindings file")
    )
      throw error;
    throw new InputError({
      message: `Pawl's SQLite driver is not built for Node.js ${process.versions.node}.`,
      fix: "Use Node.js 22 or newer. Or install Pawl again with Python, make and a C++ compiler at hand, and let npm run the script of better-sqlite3.",
    });
  }
}
