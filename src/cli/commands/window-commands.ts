import type { Command } from "commander";
import { addCharterCommands } from "./charter-commands.ts";
import { addEnforcementCommands } from "./enforcement-commands.ts";
import { addLedgerCommands } from "./ledger-commands.ts";
import { addAuthorityCommands } from "./liveness-commands.ts";

export function addWindowCommands(program: Command): void {
  const windows = program.command("window").description("hold a period of work to the duties of a charter");
  addCharterCommands(windows);
  addLedgerCommands(windows);
  addEnforcementCommands(windows);
  addAuthorityCommands(windows);
}
