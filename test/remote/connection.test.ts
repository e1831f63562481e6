import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join } from "node:path";
import { expect, inject, onTestFinished } from "vitest";
import { planOf, readRun, test, until, WRITE } from "../support/project.ts";
import { DevServer } from "../support/temporal.mjs";
import { Fleet } from "./fleet.ts";

const API_KEY = "the-api-key-1";
const SERVER_NAME = "temporal.test";
const RESOURCE_EXHAUSTED = 8;
const UNAUTHENTICATED = 16;

/** A self-signed certificate, which is its own authority. */
function certify(folder: string, name: string) {
  const [cert, key] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
  const subject = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=DNS:${name}`];
  const flags = ["-x509", "-nodes", "-newkey", "rsa:2048", "-addext", "basicConstraints=critical,CA:FALSE"];
  execFileSync("openssl", ["req", ...flags, ...subject, "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key };
}

/** The development server has no TLS. This stands before it, wants a certificate and a key, and is busy at first. */
async function startGuard(own, client) {
  const upstream = connect(`http://${inject("temporal")}`);
  const tls = { cert: readFileSync(own.cert), key: readFileSync(own.key), ca: readFileSync(client.cert) };
  const guard = createSecureServer({ ...tls, requestCert: true, rejectUnauthorized: true });
  let isBusy = true;
  guard.on("stream", (stream, headers) => {
    stream.on("error", () => {});
    const refuse = (status: number) =>
      stream.respond({ "content-type": "application/grpc", "grpc-status": status }, { endStream: true });
    if (headers.authorization !== `Bearer ${API_KEY}`) return refuse(UNAUTHENTICATED);
    if (isBusy) {
      isBusy = false;
      return refuse(RESOURCE_EXHAUSTED);
    }
    const call = upstream.request({ ...headers, ":scheme": "http" }).on("error", () => {});
    let trailers = {};
    call.on("trailers", (received) => {
      trailers = received;
    });
    call.on("response", (response) => {
      if (stream.closed) return;
      stream.respond(response, {
        endStream: "grpc-status" in response,
        waitForTrailers: !("grpc-status" in response),
      });
      call.pipe(stream.on("wantTrailers", () => stream.sendTrailers(trailers)));
    });
    stream.on("close", () => call.destroy()).pipe(call);
  });
  await once(guard.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    guard.close();
    upstream.destroy();
  });
  return `127.0.0.1:${guard.address().port}`;
}

test("both sides connect with mutual TLS and an API key, and are told when either is refused", async ({
  project,
}) => {
  const [server, client] = [certify(project.top, SERVER_NAME), certify(project.top, "client")];
  const fleet = new Fleet(project.init({ "plan.md": planOf(1) }), await startGuard(server, client));
  const refusal = (words: string) => ({ code: 2, stderr: expect.stringContaining(words) });
  expect(await fleet.run(WRITE)).toMatchObject(refusal("TEMPORAL_TLS"));

  Object.assign(project.env, {
    TEMPORAL_API_KEY: "another-key-1",
    TEMPORAL_TLS_SERVER_NAME: SERVER_NAME,
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: client.cert,
    TEMPORAL_TLS_CLIENT_CERT_PATH: client.cert,
    TEMPORAL_TLS_CLIENT_KEY_DATA: readFileSync(client.key, "utf8"),
  });
  expect(await fleet.run(WRITE)).toMatchObject(refusal("certificate"));
  project.env.TEMPORAL_TLS_SERVER_CA_CERT_PATH = server.cert;
  expect(await fleet.launch("w1").ended).toMatchObject(refusal("Check TEMPORAL_API_KEY"));

  project.env.TEMPORAL_API_KEY = API_KEY;
  await fleet.serve("w1");
  expect((await fleet.run(WRITE)).code).toBe(0);
  project.env.TEMPORAL_NAMESPACE = "nowhere";
  expect(await fleet.run(WRITE)).toMatchObject(refusal("Create the namespace nowhere"));
});

test("Ctrl-C ends a run whose server is away, and a server without standalone activities is refused", async ({
  project,
}) => {
  const server = new DevServer();
  onTestFinished(() => server.remove());
  const fleet = new Fleet(project.init({ "plan.md": planOf(1) }), (await server.start()).address);
  await fleet.serve("w1");
  const started = fleet.startRun("await never");
  await until(() => project.lines("calls").length === 1);
  await server.kill();
  const { run } = readRun(await started.kill("SIGINT"));
  expect(run).toMatchObject({ outcome: "interrupted", summary: expect.stringContaining("does not answer") });
  // The attempt is still open, and may yet need its commits.
  expect(fleet.refsIn(fleet.origin)).not.toEqual([]);

  await server.start("--dynamic-config-value", "activity.enableStandalone=false");
  expect((await fleet.run(WRITE)).stderr).toContain("does not run standalone activities");
});
