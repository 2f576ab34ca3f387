import { readFileSync, statSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { stackTrace } from "../cli/testing/samples.ts";
import { allowAll, serve, serveInProcess } from "./testing/client.ts";
import { keys, keysFile } from "./testing/keys.ts";

test("it prints three variables ready to export, and keeps its state for the owner only", async () => {
  const place = project();
  const output = place.start("serve", "--port", "0", "--state", "Ana's state");
  await expect.poll(output, { timeout: 60_000 }).toContain("TLS_CA_PATH");
  expect(output()).toMatch(
    /^export SASY_URL=127.0.0.1:\d+\nexport SASY_API_KEY=\w+\nexport TLS_CA_PATH='\/.*Ana'\\''s state\/certificate.pem'\n$/,
  );
  const { session } = await serveInProcess({ state: "Ana's state" }, place);
  await session("chat").bind(allowAll);
  const paths = globSync("**", { cwd: place.folder, absolute: true, onlyFiles: false, dot: true });
  expect(paths.length).toBeGreaterThan(8);
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("with a command, it ends with that and with its status", () => {
  const { sasyProcess } = project();
  const run = (...command) => sasyProcess("serve", "--port", "0", "--", ...command);
  const script = "console.log(process.env.SASY_URL, process.argv.slice(1)); process.exit(7)";
  expect(run(process.execPath, "-e", script, "--", "--json", "--help", "007", "a b")).toEqual({
    status: 7,
    stdout: expect.stringMatching(/^127.0.0.1:\d+ \[ '--json', '--help', '007', 'a b' \]\n$/),
    stderr: "",
  });
  expect(run(process.execPath, "-e", "process.kill(process.pid, 'SIGKILL')").status).toBe(137);
  expect(run("no-such-program")).toMatchObject({
    status: 127,
    stderr: expect.stringContaining("cannot run"),
  });
});

test("SIGTERM lets a call under way finish", async () => {
  const place = project({
    "slow.js": 'export function slow() { process.kill(process.pid, "SIGTERM"); return 1; }',
  });
  const { session, child, decisions } = await serve(["--functors", "slow.js"], place);
  await session("chat").bind(
    ".functor slow(t: symbol): number\nIsAuthorized(i) :- Actions(i, $CallTool(t, _)), @slow(t) = 1.",
  );
  expect(await session("chat").verdict("any")).toBe("allow");
  await expect.poll(() => child.exitCode, { timeout: 30_000 }).toBe(0);
  expect(place.read(".sasy-server/sessions/chat.jsonl")).toContain('"type":"check"');
  await expect.poll(() => decisions).toHaveLength(1);
});

test("a watcher of its health is told that it is leaving", async () => {
  const { channel, stop } = await serve();
  const same = (bytes) => bytes;
  const states = [];
  for await (const [, state] of channel.makeServerStreamRequest(
    "/grpc.health.v1.Health/Watch",
    same,
    same,
    Buffer.alloc(0),
  )) {
    if (states.push(state) === 1) void stop();
  }
  expect(states).toEqual([1, 2]);
});

test("it takes a certificate of one's own, and keys as Windows saves them", async () => {
  const first = await serveInProcess();
  const place = project({
    "my.crt": readFileSync(first.connection.caPath),
    "my.key": first.place.read(".sasy-server/private-key.pem"),
    "keys.json": `\uFEFF${JSON.stringify([{ key: keys.ana, principal: "ana" }], null, "\t").replaceAll("\n", "\r\n")}`,
  });
  const { connection, as } = await serve(
    ["--cert", "my.crt", "--key", "my.key", "--keys", "keys.json"],
    place,
  );
  expect(connection).toMatchObject({ apiKey: null, caPath: place.path("my.crt") });
  expect(await as(keys.ana).session("chat").taint()).toHaveLength(2);
  const port = connection.url.split(":")[1];
  expect((await place.sasy("serve", "--port", port)).stderr).toBe(
    `sasy: error: cannot listen on ${connection.url}: the port is in use; choose another with --port\n`,
  );
});

test.each([
  [["--time-limit", "soon"], 2, "takes a whole number"],
  [["--cert", "text"], 2, "cert -> key"],
  [["--cert", "text", "--key", "text"], 2, "text: error: this is not a certificate"],
  [["--keys", "text"], 2, "expected a list of keys"],
  [["--keys", "short.yaml"], 2, "short.yaml:5:3: error: `key`: a key is 16 or more"],
  [["--keys", "twice.yaml"], 2, "twice.yaml:5:3: error: an earlier entry has the same key"],
  [["--database", "sessions"], 2, "postgres:// URL"],
  [["--policy", "absent.dl"], 2, "absent.dl: error: cannot read"],
  [["--policy", "text"], 1, "text:1:"],
])("%j stops it with a message", async (args, status, message) => {
  const result = await project({
    text: "Neither a key nor a policy",
    "short.yaml": `${keysFile}- { key: hunter2, principal: cy }`,
    "twice.yaml": `${keysFile}- { key: ${keys.ana}, principal: cy }`,
  }).sasy("serve", "--port", "0", ...args);
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(stackTrace);
  expect(result.stderr).not.toMatch(/hunter2|test-key/);
});
