import * as z from "zod";
import { ensureServer } from "../../app/server/ensure-server.ts";
import { serverOptions } from "../../app/server/server-options.ts";
import { issueCode } from "../../app/server/sign-in-codes.ts";
import { defineOperation } from "../operation.ts";

export const openUi = defineOperation({
  name: "ui",
  summary: "Make a single-use link to the dashboard, and start a server if none runs.",
  authority: "operator",
  input: serverOptions.pick({ port: true }),
  output: z.object({ url: z.string(), expiresAt: z.number(), pid: z.number(), isNewServer: z.boolean() }),
  async run({ port }, session) {
    const { url, pid, isNew } = await ensureServer(session, port);
    const { code, expiresAt } = issueCode(session.places, Date.now());
    // A browser sends a fragment to nobody.
    return { url: `${url}/#code=${code}`, expiresAt, pid, isNewServer: isNew };
  },
});
