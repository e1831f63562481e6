import type { Handler } from "hono";
import * as z from "zod";
import { redeemCode } from "../app/server/sign-in-codes.ts";
import type { ServerContext } from "./context.ts";
import { issuePass } from "./credentials.ts";
import { HttpError } from "./errors.ts";
import { findMisfit, readInput } from "./read-input.ts";

export const signInRequest = z.object({ code: z.string().max(100) });
export const passView = z.object({ token: z.string(), expiresAt: z.number() });

/** Trades the single-use code in the link of `pawl ui` for a pass, which the page sends as its Bearer token. */
export function signIn({ session, token, now }: ServerContext): Handler {
  return async (request) => {
    const input = await readInput(request.req, signInRequest);
    const misfit = findMisfit(input, signInRequest);
    if (misfit !== undefined) throw misfit;
    const { code } = signInRequest.parse(input);
    if (redeemCode(session.places, code, now())) return request.json(issuePass(token, now()));
    throw new HttpError(401, {
      message: "This link was used already, or has expired.",
      fix: "Run `pawl ui` again.",
    });
  };
}
