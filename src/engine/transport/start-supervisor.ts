import { fileURLToPath } from "node:url";
import type { Places } from "../../config/places.ts";
import { insideMarker } from "../../gates/operator.ts";
import { inheritedEnvironment } from "../../process/environment.ts";
import { Supervisor } from "../../process/jobs/supervisor.ts";

export function startSupervisor(places: Places): Supervisor {
  // The build puts every program in one folder.
  const program = fileURLToPath(new URL("./supervisor.js", import.meta.url));
  return new Supervisor(program, { ...inheritedEnvironment(), [insideMarker(places)]: "1" });
}
