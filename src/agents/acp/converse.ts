import { client, methods, RequestError, type Stream } from "@agentclientprotocol/sdk";
import { messageOf } from "../../core/errors.ts";
import { answerPermission } from "./answer-permission.ts";
import { type BridgeRecord, print } from "./bridge-record.ts";
import { ConversationLost, chooseModel, openSession } from "./open-session.ts";

interface Turn {
  prompt: string;
  model: string | undefined;
  resume: string | undefined;
  readOnly: boolean;
}

/** Puts one prompt to an agent, prints what it does, and returns the terminal record, unless the agent goes away. */
export async function converse(
  stream: Stream,
  { prompt, model, resume, readOnly }: Turn,
): Promise<BridgeRecord | undefined> {
  // Updates before the prompt replay a loaded conversation.
  let prompted = false;
  const bridge = client({ name: "pawl" })
    .onRequest(methods.client.session.requestPermission, ({ params }) => answerPermission(params, readOnly))
    .onNotification(methods.client.session.update, ({ params }) => {
      if (prompted) print({ type: "update", update: params.update });
    });
  try {
    return await bridge.connectWith(stream, async (agent): Promise<BridgeRecord> => {
      const session = await openSession(agent, resume);
      print({ type: "session", sessionId: session.sessionId });
      if (model !== undefined) await chooseModel(agent, session, model);
      prompted = true;
      const { stopReason } = await agent.request(methods.agent.session.prompt, {
        sessionId: session.sessionId,
        prompt: [{ type: "text", text: prompt }],
      });
      return { type: "result", stopReason };
    });
  } catch (error) {
    return recordOfError(error);
  }
}

function recordOfError(error: unknown): BridgeRecord | undefined {
  if (error instanceof ConversationLost) return { type: "lost", message: error.message };
  if (!(error instanceof RequestError)) return undefined;
  // The protocol's words for a failure inside the agent would read as the provider's outage.
  const words = messageOf(error).replace(/^Internal error:? ?/, "");
  const details = error.data === undefined ? "" : JSON.stringify(error.data);
  return { type: "error", code: error.code, message: `${words} ${details}`.trim() };
}
