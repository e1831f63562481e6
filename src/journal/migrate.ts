import { InputError } from "../core/errors.ts";
import type { Database } from "./sqlite.ts";

export interface Schema {
  name: string;
  /** Migration N is entry N - 1. Released entries never change; add to the end. */
  migrations: string[];
}

export function migrate(database: Database, schemas: Schema[]): void {
  if (schemas.every((schema) => versionOf(database, schema) === schema.migrations.length)) return;

  const upgrade = database.transaction(() => {
    database.exec("CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    for (const schema of schemas) {
      // Read again under the write lock: another process may have just migrated.
      for (const sql of schema.migrations.slice(versionOf(database, schema))) database.exec(sql);
      database.prepare("REPLACE INTO versions VALUES (?, ?)").run(schema.name, schema.migrations.length);
    }
  });
  upgrade.immediate();
}

function versionOf(database: Database, { name, migrations }: Schema): number {
  if (database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'versions'").get() === undefined) return 0;
  const version = Number(
    database.prepare("SELECT version FROM versions WHERE name = ?").pluck().get(name) ?? 0,
  );
  if (version > migrations.length) {
    throw new InputError({
      file: database.name,
      message: `A newer Pawl wrote this journal (${name} version ${version}; this one knows ${migrations.length}).`,
      fix: "Upgrade Pawl.",
    });
  }
  return version;
}
