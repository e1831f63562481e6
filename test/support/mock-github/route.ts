export const REPOSITORY = "example/widgets";

export type Answer = [status: number, document: object | string, headers?: Record<string, string>];

export type Route = [
  RegExp,
  (request: { query: Record<string, string>; body }, ...parts: string[]) => Answer,
];

export const NOT_FOUND: Answer = [404, { message: "Not Found" }];

export const invalid = (message: string): Answer => [
  422,
  { message: "Validation Failed", errors: [{ message }] },
];
