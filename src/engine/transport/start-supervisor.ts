import { fileURLToPath } from "node:url";
import type { Places } from "../../config/places.ts";
import { insideMarker } from "../../gates/operator.ts";
import { inheritedEnvironment } from "../../process/environment.ts";
import { Supervisor } from "../../process/jobs/supervisor.ts";
import { OWN_TOKEN } from "../../trackers/github/token.ts";

export function startSupervisor(places: Places, environment = inheritedEnvironment()): Supervisor {
  // The build puts every program in one folder.
  const program = fileURLToPath(new URL("./supervisor.js", import.meta.url));
  // Pawl's own tokens are the one part of the user's environment that no attempt or check inherits.
  const { PAWL_TOKEN: _token, [OWN_TOKEN]: _github, ...inherited } = environment;
  return new Supervisor(program, { ...inherited, [insideMarker(places)]: "1" });
}
