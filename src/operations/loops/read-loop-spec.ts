import { relative } from "node:path";
import * as z from "zod";
import { isHttpUrl } from "../../app/loops/send-ping.ts";
import { agentOptions, checkOptions, type RunOptions } from "../../app/options.ts";
import { refuseSecretFlags } from "../../app/queues/tick-flags.ts";
import type { Session } from "../../app/session.ts";
import { loadConfig } from "../../config/load-config.ts";
import { queueNameSchema } from "../../config/queue-schema.ts";
import { InputError } from "../../core/errors.ts";
import type { BodySpec, LoopSpec } from "../../loops/loop.ts";
import { valuesSchema } from "../../loops/runbook/values.ts";
import { refuseSecretsIn } from "../../queues/stored-commands.ts";
import { loopChoice, readSchedule, scheduleOptions } from "./loop-options.ts";

const LONGEST_INTENT = 1000;

const text = z.string().trim().min(1).max(100_000);

const pingSchema = text.refine((ping) => isHttpUrl(ping) || /^[A-Za-z_]\w*$/.test(ping), {
  message: "it is neither an address nor a variable's name",
  params: { fix: "Pass the check's https:// address, or the name of a variable that holds it." },
});

const flagOptions = z.object({ ...agentOptions.shape, ...checkOptions.omit({ checks: true }).shape });

export const addOptions = z.object({
  ...loopChoice.shape,
  ...scheduleOptions.shape,
  ...flagOptions.shape,
  timeout: valuesSchema.shape.timeout,
  command: text.optional(),
  prompt: text.optional(),
  plan: text.optional(),
  queue: queueNameSchema.optional(),
  intake: z.boolean().optional(),
  probe: text.optional(),
  overlap: z.enum(["skip", "wait"]).default("skip"),
  catchUp: z.enum(["latest", "none"]).default("latest"),
  ping: pingSchema.optional(),
  notify: z.array(text).optional(),
  intent: text.max(LONGEST_INTENT).optional(),
});

type AddOptions = z.output<typeof addOptions>;

/** Refuses all that is wrong before anything is registered. */
export async function readSpec(session: Session, options: AddOptions, now: number): Promise<LoopSpec> {
  const { probe, overlap, catchUp, ping, notify } = options;
  const schedule = readSchedule(options, now);
  const body = await readBody(session, options);
  const flags = readFlags(body, options);
  refuseSecretFlags(flags);
  refuseSecretsIn([options.command, options.prompt, probe, ping]);
  if (notify !== undefined) {
    const { audienceOf, openRouter } = await import("../../app/notices/notify.ts");
    const config = await loadConfig(session.place.root);
    for (const to of audienceOf(config, { notify }).destinations) openRouter(session, config).require(to);
  }
  return {
    body,
    flags: await pinTarget(session, body, flags),
    probe,
    schedule,
    overlap,
    catchUp,
    ping,
    notify,
  };
}

async function readBody(
  session: Session,
  { command, prompt, plan, queue, intake }: AddOptions,
): Promise<BodySpec> {
  if ([command, prompt, plan, queue, intake].filter(Boolean).length !== 1) {
    const fix = "Pass one of --command, --prompt, --plan, --queue and --intake.";
    throw new InputError({ message: "A loop has exactly one body.", fix });
  }
  if (command !== undefined) return { kind: "command", command };
  if (prompt !== undefined) return { kind: "prompt", prompt };
  if (queue !== undefined) return { kind: "queue", queue };
  if (plan === undefined) return { kind: "intake" };
  const { root } = session.place;
  const { file } = await (await import("../../app/runs/open-plan.ts")).openPlan(session.folder, root, {
    plan,
    checks: true,
  });
  return { kind: "plan", plan: relative(root, file) };
}

function readFlags({ kind }: BodySpec, options: AddOptions): Partial<RunOptions> {
  const given = Object.entries(options).filter(
    ([name, value]) => name in flagOptions.shape && value !== undefined,
  );
  if (kind !== "command") return Object.fromEntries(given);
  if (given.every(([name]) => name === "check" || name === "timeout")) return { check: options.check };
  throw new InputError({
    message:
      "A command runs in the checkout with no agent, so of the run's flags only --check and --timeout apply.",
    fix: "Drop the others, or have an agent do the work with --prompt.",
  });
}

/** Work must not land on whichever branch the user happens to be on when a slot comes. */
async function pinTarget(
  session: Session,
  body: BodySpec,
  flags: Partial<RunOptions>,
): Promise<Partial<RunOptions>> {
  if (body.kind === "command") return flags;
  const config = await loadConfig(session.place.root);
  const configured = (body.kind === "queue" ? config.queues?.[body.queue]?.onto : undefined) ?? config.onto;
  const { openRepository } = await import("../../git/repository.ts");
  const { chooseTarget } = await import("../../app/preflight/choose-target.ts");
  return {
    ...flags,
    onto: await chooseTarget(await openRepository(session.place), flags.onto ?? configured),
  };
}
