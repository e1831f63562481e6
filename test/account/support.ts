import { SILENT_HOST } from "../../src/app/host.ts";
import { invoke } from "../../src/operations/operation.ts";
import { findOperation } from "../../src/operations/registry.ts";
import type { Project } from "../support/project.ts";

/** Calls an operation that only reads, in this process, and holds its answer to its own schema. */
export async function read(project: Project, name: string, input = {}) {
  const operation = await findOperation(name);
  return operation.output.parse(await invoke(operation, input, project.root, SILENT_HOST));
}
