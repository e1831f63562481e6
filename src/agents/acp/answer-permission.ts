import type { RequestPermissionRequest, RequestPermissionResponse, ToolKind } from "@agentclientprotocol/sdk";
import { print } from "./bridge-record.ts";

const READING: ToolKind[] = ["read", "search", "think"];

/** Answers for this one call. An "always" answer would be saved in the user's own settings. */
export function answerPermission(
  { toolCall, options }: RequestPermissionRequest,
  readOnly: boolean,
): RequestPermissionResponse {
  const allowed = !readOnly || READING.includes(toolCall.kind ?? "other");
  const chosen = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  if (chosen?.kind !== "allow_once") print({ type: "denied", title: toolCall.title ?? toolCall.toolCallId });
  if (chosen === undefined) return { outcome: { outcome: "cancelled" } };
  return { outcome: { outcome: "selected", optionId: chosen.optionId } };
}
