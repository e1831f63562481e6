import { readFileSync } from "node:fs";
import { type Project, until } from "./project.ts";

/** Starts a real `pawl serve` on a free port, and waits for its first pass. It ends with the project. */
export async function startServer(
  project: Project,
  { flags = ["--port", "0"], env = {} }: { flags?: string[]; env?: Record<string, string> } = {},
) {
  const started = project.start(["serve", "--json", ...flags], { env });
  const { child, output } = started;
  await until(() => output.stdout.includes("\n") || child.exitCode !== null || child.signalCode !== null);
  const { url, port, tokenFile } = JSON.parse(output.stdout || "{}");
  if (url === undefined) throw new Error(`The server did not start: ${output.stderr}`);
  const token = tokenFile ? readFileSync(tokenFile, "utf8") : (env.PAWL_TOKEN ?? project.env.PAWL_TOKEN);

  const client = clientOf((path, init) => fetch(`${url}${path}`, init), token);
  return {
    ...started,
    ...client,
    url,
    port,
    token,
    tokenFile,
    /** A fresh link of `pawl ui`, which signs one browser in. */
    link: async (): Promise<string> => (await project.json("ui", "--no-open")).url,
    stop: () => started.kill("SIGTERM"),
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

export function clientOf(
  send: (path: string, init: RequestInit) => Response | Promise<Response>,
  token = "",
) {
  const request = async (path: string, init: RequestInit = {}) =>
    send(path, { ...init, headers: { Authorization: `Bearer ${token}`, ...init.headers } });
  const read = async (response: Response) => ({
    status: response.status,
    body: JSON.parse(await response.text()),
  });
  const post = async (path: string, body: unknown = {}) =>
    read(await request(path, { method: "POST", body: JSON.stringify(body) }));
  return {
    /** `fetch`, with the token. */
    request,
    get: async (path: string) => read(await request(path)),
    post,
    /** Calls an operation by name. */
    call: (operation: string, input: unknown = {}) => post(`/api/${operation}`, input),
  };
}

/** The frames of an event stream, without its comments. */
export async function* readFrames(response: Response) {
  let rest = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const frames = (rest + text).split("\n\n");
    rest = frames.pop() ?? "";
    for (const frame of frames.filter((each) => !each.startsWith(":"))) {
      const fields = Object.fromEntries(frame.split("\n").map((line) => line.split(/: (.*)/s, 2)));
      yield { name: fields.event, id: Number(fields.id), data: JSON.parse(fields.data) };
    }
  }
}
