// An ACP agent with no model. Its prompt names what it does; it cannot resume.
import { createInterface } from "node:readline";

const sessionId = "scripted";
let promptId;

function send(message) {
  console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
}

function finish(text, stopReason = "end_turn") {
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
  send({ method: "session/update", params: { sessionId, update } });
  send({ id: promptId, result: { stopReason } });
}

function ask(kind, optionKinds) {
  const options = optionKinds.map((optionKind) => ({
    kind: optionKind,
    name: optionKind,
    optionId: optionKind,
  }));
  const toolCall = { toolCallId: "1", kind, title: `Some ${kind}` };
  send({ id: "ask", method: "session/request_permission", params: { sessionId, toolCall, options } });
}

const ALL_OPTIONS = ["allow_always", "allow_once", "reject_once"];
const BEHAVIOURS = {
  edit: () => ask("edit", ALL_OPTIONS),
  read: () => ask("read", ALL_OPTIONS),
  "only-always": () => ask("edit", ["allow_always"]),
  refuse: () => finish("No.", "refusal"),
  die: () => process.exit(1),
  "need-login": () => send({ id: promptId, error: { code: -32000, message: "Sign in first" } }),
  break: () => send({ id: promptId, error: { code: -32603, message: "Internal error", data: "A bug." } }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") send({ id, result: { sessionId } });
  if (id === "ask") finish(result.outcome.optionId ?? result.outcome.outcome);
  if (method === "session/prompt") {
    promptId = id;
    BEHAVIOURS[params.prompt[0].text]();
  }
}
