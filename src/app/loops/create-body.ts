import type { Body, BodyContext, BodyResult } from "../../loops/body.ts";
import type { BodySpec, Loop } from "../../loops/loop.ts";
import type { Runbook } from "../../loops/runbook/read-runbook.ts";
import type { Host } from "../host.ts";
import type { RunOptions } from "../options.ts";
import { Session } from "../session.ts";
import { createCommandBody } from "./command-body.ts";
import type { Checkout } from "./run-in-checkout.ts";
import type { Worksite } from "./worksite.ts";

export function createBody(checkout: Checkout, host: Host, loop: Loop, runbook: Runbook): Body {
  const { body } = loop;
  const flags: Partial<RunOptions> = loop.flags;
  if (body.kind === "command") return createCommandBody(checkout, body.command, flags.check ?? []);

  return async (context) => {
    // A run opens its session's journal afresh, which must not close the runner's.
    const session = new Session(checkout.root);
    const unattended: Host = {
      ...host,
      confirm: undefined,
      onRun() {},
      catchInterrupt: () => context.signal,
    };
    try {
      return await work({ session, host: unattended, flags, values: runbook.values }, context, body, runbook);
    } finally {
      session.close();
    }
  };
}

/** The engine is loaded only for a body that needs it. */
async function work(
  site: Worksite,
  context: BodyContext,
  body: Exclude<BodySpec, { kind: "command" }>,
  { sections }: Runbook,
): Promise<BodyResult> {
  switch (body.kind) {
    case "prompt":
      return (await import("./prompt-body.ts")).workOnPrompt(site, context, {
        prompt: body.prompt,
        sections,
      });
    case "plan":
      return (await import("./plan-body.ts")).workOnPlan(site, body.plan);
    case "queue":
      return (await import("./queue-body.ts")).workOnQueue(site, body.queue);
    case "intake":
      return (await import("./intake-body.ts")).workOnIntake(site, context, sections);
  }
}
