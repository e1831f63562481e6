import { createRequire } from "node:module";
import type BetterSqlite3 from "better-sqlite3";

export type Database = BetterSqlite3.Database;
export type Statement = BetterSqlite3.Statement;

// Version 13 crashes Node 20, which gets version 12 under an alias.
const PACKAGE = Number.parseInt(process.versions.node, 10) >= 22 ? "better-sqlite3" : "better-sqlite3-node20";

export function openDatabase(file: string, options: BetterSqlite3.Options): Database {
  const Sqlite: typeof BetterSqlite3 = createRequire(import.meta.url)(PACKAGE);
  return new Sqlite(file, options);
}
