import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { openSession, StoreError } from "../../runtime/index.ts";
import { deskFolder, deskSource, publish, refund, secret } from "../../runtime/testing/desk.ts";
import { compiled, hostileNames } from "../../runtime/testing/policies.ts";
import { expectFixtureSession, opened, storeFailure, storeSuite } from "../../runtime/testing/store-suite.ts";
import { productionSuite } from "../stores/testing/suite.ts";
import { fileStore } from "./index.ts";

vi.mock("node:fs", async (original) => {
  const real = await original();
  // As on Windows, a file cannot be cut through a descriptor that appends.
  const appending = new Map();
  const openSync = (path, flags, mode) => {
    const descriptor = real.openSync(path, flags, mode);
    appending.set(descriptor, (flags & real.constants.O_APPEND) !== 0);
    return descriptor;
  };
  const ftruncateSync = (descriptor, length) => {
    if (appending.get(descriptor)) throw new Error("EPERM: operation not permitted, ftruncate");
    real.ftruncateSync(descriptor, length);
  };
  return { ...real, openSync, ftruncateSync, fdatasync: vi.fn(real.fdatasync) };
});

const desk = await compiled(deskSource);
const fixture = fs.readFileSync(join(deskFolder, "version-1.jsonl"), "utf8");

function newStore(options = {}) {
  const notices = [];
  const store = fileStore(project().path("new/sessions"), {
    onNotice: (text) => notices.push(text),
    ...options,
  });
  return Object.assign(store, { notices, path: store.pathOf("s") });
}

function storeWith(contents, id = "s") {
  const store = newStore();
  fs.mkdirSync(dirname(store.path), { recursive: true });
  fs.writeFileSync(store.pathOf(id), contents);
  return store;
}

storeSuite(desk, newStore);
productionSuite(newStore);

test.each([
  ["as written", fixture],
  ["with a BOM and CRLF", `\uFEFF${fixture.replaceAll("\n", "\r\n")}`],
  ["with blank lines", `\n${fixture.replaceAll("\n", "\n \t\n")}`],
  ["with no last newline", fixture.trimEnd()],
])("the version 1 file opens, and can be written to, %s", async (_, contents) => {
  const store = storeWith(contents, "version-1");
  await expectFixtureSession(desk, store);
  const lines = await store.read("version-1");
  expect(
    lines
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .at(-1).type,
  ).toBe("question");
  expect(store.notices).toEqual([]);
});

test("a session is a private file in the folder, named after a plain ID", async () => {
  const store = newStore();
  await opened(desk, store, "run-1");
  const folder = dirname(store.path);
  expect(fs.readdirSync(folder)).toEqual(["run-1.jsonl"]);
  if (process.platform !== "win32") expect(fs.statSync(store.pathOf("run-1")).mode & 0o077).toBe(0);
  for (const id of [...hostileNames, "..", "/etc/passwd"]) expect(dirname(store.pathOf(id))).toBe(folder);
});

test("there is one writer, by whatever path, and the next may wait for it", async () => {
  const store = newStore();
  const attempts = await Promise.allSettled([1, 2, 3].map(() => opened(desk, store)));
  const writers = attempts.flatMap(({ value }) => value ?? []);
  expect(writers).toHaveLength(1);
  const link = `${dirname(store.path)}-link`;
  fs.symlinkSync(dirname(store.path), link, "junction");
  await expect(openSession(desk, fileStore(link), "s")).rejects.toThrow("locked by another writer");

  const waiting = opened(desk, fileStore(link, { waitMilliseconds: 60_000 }));
  const id = await writers[0].record(secret);
  await writers[0].close();
  expect(await (await waiting).has(id)).toBe(true);
});

test("a batch that is cut at any byte is dropped whole, with a notice", async () => {
  const store = newStore();
  const first = await opened(desk, store);
  await first.record(secret);
  const kept = fs.readFileSync(store.path);
  await first.recordEvents([{ role: "user", text: 'é😀"}}\\' }, { role: "user" }]);
  await first.close();
  const whole = fs.readFileSync(store.path);

  for (let length = kept.length + 1; length < whole.length - 1; length++) {
    fs.writeFileSync(store.path, whole.subarray(0, length));
    await (await openSession(desk, store, "s")).close();
    expect(fs.readFileSync(store.path, "utf8")).toBe(kept.toString());
    expect(store.notices.splice(0)).toEqual([expect.stringContaining("s.jsonl:3: dropped a torn write")]);
  }
});

test.each([
  ["zeros in place of the newline", '{"type":"session"}\n{"type":"message","id":"a","role":"user"}\0', 0],
  ["half a header", '{"type":"sess', 0],
  ["zeros after a power cut", `{"type":"session"}\n{"type":"message","id":"a","role":"user"}\n\0\0\0`, 1],
])("%s is a torn write too", async (_, contents, count) => {
  const store = storeWith(contents);
  const session = await opened(desk, store);
  await session.record(secret);
  await session.close();
  expect(await (await opened(desk, store)).messages()).toHaveLength(count + 1);
  expect(store.notices).toHaveLength(1);
});

const lines = fixture.split("\n");
const withLine = (number, text) =>
  lines.toSpliced(number - 1, 1, ...(text === undefined ? [] : [text])).join("\n");
test.each([
  ["a cut line", withLine(3, lines[2].slice(0, 40)), ":3: this line is not JSON"],
  ["a cut line above a torn one", `${withLine(3, "{")}{"ty`, ":3: this line is not JSON"],
  [
    "a cut last line that has its newline",
    `${fixture}{"type":"mess\n`,
    `:${lines.length}: this line is not JSON`,
  ],
  ["a last line that no writer began", `${fixture}oops`, `:${lines.length}: this line is not JSON`],
  ["ending lines in CR", fixture.replaceAll("\n", "\r"), ":1: lines must end in LF or CRLF"],
  ["losing every newline", fixture.replaceAll("\n", ""), ":1: this line is not JSON"],
  ["a damaged last newline", `${fixture.trimEnd()}x`, `:${lines.length - 1}: this line is not JSON`],
  ["a mistyped last line", `${fixture}{"type":"metadata",}`, `:${lines.length}: this line is not JSON`],
  ["zeros", withLine(3, "\0".repeat(40)), ":3: this line is not JSON"],
  ["a lost message", withLine(2), "unknown message ID"],
  ["a lost header", withLine(1), ":1: this message line is in no session"],
  ["a repeated message", withLine(3, lines[1]), ":3: duplicate ID"],
  ["a misspelt field", fixture.replace('"resultOf"', '"resultOF"'), "unknown field `resultOF`"],
  ["a later version", fixture.replace('"version":1', '"version":2'), ":1: unknown version 2"],
  ["two sessions", fixture + fixture, `:${lines.length}: a second session`],
  [
    "another encoding",
    Buffer.from(withLine(2, lines[1].replace("user", "usér")), "latin1"),
    ":2: this line is not UTF-8",
  ],
])("%s is an error, and the file is left as it is", async (_, contents, problem) => {
  const store = storeWith(contents);
  // The second attempt shows that the first let go of the lock.
  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(openSession(desk, store, "s", { principal: "ana", tenant: "acme" })).rejects.toThrow(
      problem,
    );
  }
  expect(fs.readFileSync(store.path).equals(Buffer.from(contents))).toBe(true);
});

test("a file that something else writes to is no longer trusted", async () => {
  const store = newStore();
  const session = await opened(desk, store);
  fs.appendFileSync(store.path, '{"type":"metadata","facts":[]}\n');
  expect(await session.check(publish, [])).toMatchObject(storeFailure("something else wrote"));
  await expect(session.record(secret)).rejects.toThrow(StoreError);
});

test("a write that cannot be flushed is denied and undone, and the session goes on", async () => {
  const store = newStore();
  const session = await opened(desk, store);
  const read = await session.record(secret);
  const before = fs.readFileSync(store.path, "utf8");
  fs.fdatasync.mockImplementationOnce((_, done) => done(new Error("no space left on device")));
  expect(await session.begin(refund("7"), [read])).toMatchObject(storeFailure("no space left"));
  expect(fs.readFileSync(store.path, "utf8")).toBe(before);
  expect((await session.begin(refund("7"), [read])).verdict).toBe("allow");
});
