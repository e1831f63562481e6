import {
  type AgentCapabilities,
  type ClientContext,
  methods,
  type NewSessionResponse,
  PROTOCOL_VERSION,
} from "@agentclientprotocol/sdk";
import { messageOf } from "../../core/errors.ts";

export class ConversationLost extends Error {}

/** Starts a conversation in the current folder, or takes up an earlier one. */
export async function openSession(
  agent: ClientContext,
  resume: string | undefined,
): Promise<NewSessionResponse> {
  // No file or terminal service is offered: the agent uses its own, inside the same confinement.
  const { agentCapabilities = {} } = await agent.request(methods.agent.initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  const place = { cwd: process.cwd(), mcpServers: [] };
  if (resume === undefined) return agent.request(methods.agent.session.new, place);
  try {
    const session = await agent.request(resumeMethod(agentCapabilities), { ...place, sessionId: resume });
    return { ...session, sessionId: resume };
  } catch (error) {
    throw new ConversationLost(messageOf(error));
  }
}

/** Loading replays the whole history, so it is the second choice. */
function resumeMethod(capabilities: AgentCapabilities): "session/resume" | "session/load" {
  if (capabilities.sessionCapabilities?.resume) return methods.agent.session.resume;
  if (capabilities.loadSession === true) return methods.agent.session.load;
  throw new Error("The agent cannot resume a conversation.");
}

export async function chooseModel(
  agent: ClientContext,
  session: NewSessionResponse,
  model: string,
): Promise<void> {
  const { sessionId, configOptions } = session;
  const setting = configOptions?.find(({ category }) => category === "model");
  if (setting === undefined) {
    // Agents that predate config options have a method for it.
    await agent.request("session/set_model", { sessionId, modelId: model });
    return;
  }
  await agent.request(methods.agent.session.setConfigOption, {
    sessionId,
    configId: setting.id,
    value: model,
  });
}
