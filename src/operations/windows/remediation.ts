import * as z from "zod";
import { deliverNews } from "../../app/windows/drive-window.ts";
import { InputError } from "../../core/errors.ts";
import { EVIDENCE_CLASSES } from "../../windows/charter/duty.ts";
import { listEpisodes } from "../../windows/remediation/episode-store.ts";
import { findEpisode, type Remedial, resolveEpisode } from "../../windows/remediation/resolve-episode.ts";
import { defineOperation } from "../operation.ts";
import { useWindow } from "./use-window.ts";
import { text, windowInput } from "./window-inputs.ts";

const episodeView = z.object({
  id: z.string(),
  window: z.string(),
  obligation: z.string(),
  statement: z.string(),
  remedy: z.string(),
  reason: z.string(),
  openedAt: z.number(),
  resolution: z
    .object({
      class: z.enum(EVIDENCE_CLASSES),
      message: z.string(),
      sha256: z.string(),
      machine: z.string(),
      at: z.number(),
    })
    .optional(),
});

export type EpisodeView = z.output<typeof episodeView>;

export const remediationList = defineOperation({
  name: "window.remediation.list",
  summary: "List a window's remediation episodes.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: z.object({ episodes: z.array(episodeView) }),
  async run(input, session) {
    const { journal, window } = await useWindow(session, input);
    return {
      episodes: listEpisodes(journal, window).map((episode) => episodeView.parse(episode)),
    };
  },
});

export const remediationResolve = defineOperation({
  name: "window.remediation.resolve",
  summary: "Resolve a remediation episode on a fresh message that the duty's channel confirms.",
  authority: "caller",
  input: windowInput.extend({
    obligationId: text,
    text: text.optional(),
    messageId: text.optional(),
    channel: text.optional(),
  }),
  output: episodeView,
  async run(input, session, host) {
    const site = await useWindow(session, input);
    const episode = findEpisode(site.journal, site.window, input.obligationId);
    const deliver = (): Promise<void> => deliverNews(session, site, host);
    return episodeView.parse(await resolveEpisode({ ...site, deliver }, episode, chooseRemedial(input)));
  },
});

function chooseRemedial({
  text,
  messageId,
  channel,
}: {
  text?: string;
  messageId?: string;
  channel?: string;
}): Remedial {
  if (text !== undefined && messageId === undefined) return { channel, text };
  if (text === undefined && messageId !== undefined) return { channel, messageId };
  throw new InputError({
    message: "A remedy is either words to post or a message that is there.",
    fix: "Pass one of --text and --message-id.",
  });
}
