import { InputError } from "../core/errors.ts";
import type { Database } from "./sqlite.ts";

export interface Schema {
  name: string;
  /** Migration N is entry N - 1. Released entries never change; add to the end. */
  migrations: string[];
}

export function migrate(database: Database, schemas: Schema[]): void {
  if (listDue(database, schemas).length === 0) return;

  const upgrade = database.transaction(() => {
    database.exec("CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    // Read again under the write lock: another process may have just migrated.
    for (const { name, migrations, version } of listDue(database, schemas)) {
      for (const sql of migrations.slice(version)) database.exec(sql);
      database.prepare("REPLACE INTO versions VALUES (?, ?)").run(name, migrations.length);
    }
  });
  upgrade.immediate();
}

/** The schemas that are behind, each with the version that it has. */
function listDue(database: Database, schemas: Schema[]): (Schema & { version: number })[] {
  const isNew = database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'versions'").get() === undefined;
  const rows = isNew ? [] : database.prepare("SELECT name, version FROM versions").raw().all();
  const versions = new Map(rows as [string, number][]);
  const found = schemas.map((schema) => ({ ...schema, version: versions.get(schema.name) ?? 0 }));

  const newer = found.find(({ version, migrations }) => version > migrations.length);
  if (newer === undefined) return found.filter(({ version, migrations }) => version < migrations.length);
  throw new InputError({
    file: database.name,
    message: `A newer Pawl wrote this journal (${newer.name} version ${newer.version}; this one knows ${newer.migrations.length}).`,
    fix: "Upgrade Pawl.",
  });
}
