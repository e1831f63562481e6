import * as z from "zod";

/** Safe as a part of a file's, a branch's and a queue's name. */
export const projectNameSchema = z
  .string()
  .refine((name) => /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/u.test(name), {
    message: "it is not a project's name",
    params: { fix: "Use up to 40 letters, digits, - and _, starting with a letter or a digit." },
  });
