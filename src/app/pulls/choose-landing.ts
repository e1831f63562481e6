import type { Config } from "../../config/config-schema.ts";
import { InputError } from "../../core/errors.ts";
import { baseOf } from "../../engine/run-names.ts";
import type { Repository } from "../../git/repository.ts";
import type { Landing } from "../../pulls/pull.ts";
import type { RunOptions } from "../options.ts";
import { chooseTarget } from "../preflight/choose-target.ts";

/** Where the work goes. The config has the flags laid over it. */
export async function chooseLanding(
  repository: Repository,
  config: Config,
  flags: Partial<RunOptions>,
): Promise<Landing> {
  if (flags.hold && flags.land === "pr")
    throw new InputError({
      message: "--hold and --land pr contradict each other.",
      fix: "Pass one of them.",
    });
  const target = await chooseTarget(repository, config.onto);
  if (config.land === "pr" && !flags.hold) {
    const { preparePull } = await import("./prepare-pull.ts");
    return preparePull(repository, config, flags, baseOf(target) ?? target);
  }
  if (baseOf(target) === undefined) return { target, warnings: [] };
  throw new InputError({
    message: `${target} is Pawl's copy of a remote branch, and work reaches that only as a pull request.`,
    fix: "Pass --land pr, or name another branch with --onto.",
  });
}
