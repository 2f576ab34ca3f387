// Drives `sasy lsp` over its protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { project } from "../cli/testing/project.ts";
import { projectRoot } from "../testing/paths.ts";

const server = spawn(process.execPath, [join(projectRoot, "dist/cli/main.js"), "lsp", "--stdio"]);
const connection = createMessageConnection(server.stdout, server.stdin);
const waiting = new Map();
let version = 0;

const allow = "IsAuthorized(idx) :- Actions(idx, _).\n";
const items = { type: "array", items: { type: "object", properties: { sku: { type: "string" } } } };
const tools = JSON.stringify({
  tools: [
    { name: "refund", inputSchema: { type: "object", properties: { amount: { type: "number" }, items } } },
    { name: "mail", inputSchema: { type: "object", properties: { to: { type: "string" } } } },
  ],
});

beforeAll(async () => {
  connection.onNotification("textDocument/publishDiagnostics", (params) =>
    waiting.get(params.version)?.(params.diagnostics),
  );
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });
});

afterAll(async () => {
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
});

/** Opens `name` with this text, in which `‸` marks the cursor. `files` lie on disk beside it. */
async function open(marked, files = {}, name = "policy.dl") {
  const text = marked.replace("‸", "");
  const { folder } = project({ [name]: "saved, and out of date", ...files });
  const uriOf = (file) => pathToFileURL(join(folder, file)).href;
  const uri = uriOf(name);
  const document = TextDocument.create(uri, "sasy", ++version, text);
  const published = (method, params) => {
    void connection.sendNotification(method, params);
    return new Promise((resolve) => waiting.set(version, resolve));
  };
  const position = document.positionAt(Math.max(0, marked.indexOf("‸")));
  return {
    uri,
    uriOf,
    diagnostics: await published("textDocument/didOpen", {
      textDocument: { uri, languageId: "sasy", version, text },
    }),
    type: (range, typed) =>
      published("textDocument/didChange", {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range, text: typed }],
      }),
    ask: (method, params = {}) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position, ...params }),
    edited: (edits) => TextDocument.applyEdits(document, edits),
  };
}

test("diagnostics follow the typing, and count columns past an emoji", async () => {
  const { diagnostics, type } = await open(
    `${allow}Unauthorized(idx) :- Actions(idx, $CallTool("😀", _)), !HasRol("a").`,
  );
  const range = { start: { line: 1, character: 56 }, end: { line: 1, character: 62 } };
  expect(diagnostics).toMatchObject([{ code: "relation_unknown", severity: 1, range }]);
  expect(await type(range, "HasRole")).toEqual([]);
});

test.each([
  ['!HasRol("a").', '!HasRole("a").'],
  ['@str_contain(args, "a") = 1.', '@str_contains(args, "a") = 1.'],
  ['str_contains(args, "a") = 1.', '@str_contains(args, "a") = 1.'],
  ["args.amuont > 1.", "args.amount > 1."],
  ["args.amount ≥ 1.", "args.amount >= 1."],
  ["args.amount = 'a'.", 'args.amount = "a".'],
  ["args.amount > 1", "args.amount > 1."],
])("%s has a fix", async (written, mended) => {
  const rule = (rest) =>
    `${allow}Unauthorized(idx) :- Actions(idx, $CallTool("refund", args)), args != "", ${rest}`;
  const { diagnostics, ask, edited, uri } = await open(rule(written), { "tools.json": tools });
  const [fix] = await ask("codeAction", { range: diagnostics[0].range, context: { diagnostics } });
  expect(edited(fix.edit.changes[uri])).toBe(rule(mended));
});

test("a warning can be silenced", async () => {
  const first = await open(`${allow}Unauthorized(idx) :-\n    Actions(idx, $CallTool("a", args)).`);
  const { diagnostics, uri } = first;
  const [fix] = await first.ask("codeAction", { range: diagnostics[0].range, context: { diagnostics } });
  expect((await open(first.edited(fix.edit.changes[uri]))).diagnostics).toEqual([]);
});

const including = `#include "rules/lists.dl"\n${allow}Unauthorized(idx) :- Actions(idx, $CallTool(tool, _)), Ris‸ky(tool).\n`;
const lists = '// Tools that <b>delete</b>.\nRisky("erase").\nRisky("drop").\n';

test("names are found across files, in a policy with errors", async () => {
  const { ask, uriOf, uri } = await open(`${including}Broken(x :- Risky(x).\n`, { "rules/lists.dl": lists });
  const places = (found) => found.map((place) => [place.uri, place.range.start.line]);
  const other = uriOf("rules/lists.dl");
  expect(places(await ask("definition"))).toEqual([
    [other, 1],
    [other, 2],
  ]);
  expect(places(await ask("references", { context: { includeDeclaration: false } }))).toEqual([
    [uri, 2],
    [other, 2],
    [uri, 3],
  ]);
  expect((await ask("hover")).contents.value).toBe(
    "~~~~sasy\n.decl Risky(column1: symbol)\n~~~~\n\nTools that \\<b\\>delete\\</b\\>.",
  );
  const { changes } = await ask("rename", { newName: "Dangerous" });
  expect([changes[uri].length, changes[other].length]).toEqual([2, 2]);
});

test("an included file is checked as a part of its policy, which hears of its errors", async () => {
  const policy = including.replace("‸", "");
  expect((await open(lists, { "policy.dl": policy }, "rules/lists.dl")).diagnostics).toEqual([]);
  const { diagnostics } = await open(policy, { "rules/lists.dl": 'Risky("a")' });
  expect(diagnostics).toMatchObject([
    { code: "full_stop_missing", message: expect.stringContaining("lists.dl:1") },
  ]);
});

test("a variable is renamed in its rule and its message, and never into another", async () => {
  const rule = (name) =>
    `// @deny_message: {${name}.to} {idx}\nUnauthorized(idx) :- Actions(idx, $CallTool(_, ${name})), has(${name}.to).\n`;
  const other = "IsAuthorized(idx) :- Actions(idx, $CallTool(_, args)), has(args.id).";
  const { ask, edited, uri } = await open(rule("args").replace("has(a", "has(‸a") + other);
  expect(edited((await ask("rename", { newName: "given" })).changes[uri])).toBe(rule("given") + other);
  await expect(ask("rename", { newName: "idx" })).rejects.toThrow("already");
  for (const newName of ["count", "a b", "_"])
    await expect(ask("rename", { newName })).rejects.toThrow("cannot be a name");
});

test("a built-in relation shows its docs and its rule's cost, and keeps its name", async () => {
  const { ask } = await open(`Is‸${allow.slice(2)}`);
  expect((await ask("hover")).contents.value).toMatch(
    /IsAuthorized\(idx: unsigned\).*Allows the action.*Cost of this rule: constant/s,
  );
  expect((await ask("definition"))[0].uri).toMatch(/stdlib\/prelude\.dl$/);
  await expect(ask("prepareRename")).rejects.toThrow("cannot be renamed");
});

test.each([
  ['Actions(idx, $CallTool("‸', ["refund", "mail"]],
  ['Actions(idx, $CallTool("refund", args)),\n  args.‸', ["amount", "items"]],
  ['Actions(idx, $CallTool("refund", args)), args.items[_].s‸', ["sku"]],
  ['Actions(idx, $CallTool("refund", args)), ToolResult(_, "mail", sent), sent.‸', ["to"]],
  ["SentMessage(_, m), m.‸", expect.arrayContaining(["contents", "agent_role"])],
  ["Actions(idx, a), Ris‸", expect.arrayContaining(["Risky", "CurrentDepends", "idx"])],
  ["Actions(idx, $‸", expect.arrayContaining(["CallTool"])],
  ["@men‸", expect.arrayContaining(["mentions"])],
  ["true.\n// @‸", expect.arrayContaining(["deny_message", "requires"])],
  ["true.\n#include <sasy/‸", expect.arrayContaining(["confirm.dl"])],
  ['true. // "a‸', []],
])("completion after %s", async (typed, labels) => {
  const { ask } = await open(`Risky("a").\nUnauthorized(idx) :- ${typed}`, { "tools.json": tools });
  expect((await ask("completion")).map(({ label }) => label)).toEqual(labels);
});

test("formatting keeps the line endings, and leaves a broken file alone", async () => {
  const options = { tabSize: 4, insertSpaces: true };
  const { ask, edited } = await open("A( x ) .\r\nB(y):-A(z),y=z [ 0 ].\r\n");
  expect(edited(await ask("formatting", { options }))).toBe("A(x).\r\nB(y) :- A(z), y = z[0].\r\n");
  expect(await (await open("A( x ")).ask("formatting", { options })).toEqual([]);
});
