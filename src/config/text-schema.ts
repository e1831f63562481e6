import * as z from "zod";

/** Not blank, and without the space around it. */
export const text = z.string().trim().min(1);
