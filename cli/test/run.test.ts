import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { header, jsonLines, policy, session, stackTrace, yamlSession } from "../testing/samples.ts";

describe("finding what to run", () => {
  test("each policy.dl runs on the session files beside it, and what is passed over is named", async () => {
    const { status, stdout, stderr } = await project({
      "a/policy.dl": policy,
      "a/one.jsonl": session(),
      "a/two.yml": yamlSession(),
      "a/docker-compose.yml": "services:\n  db:\n    user: root\n",
      "a/cloudbuild.yaml": "steps:\n  - name: build\n",
      "a/prompts.jsonl": '{"prompt":"Hi"}\n',
      "a/old/three.jsonl": session("ask"),
      "b/c/policy.dl": policy,
      "b/c/one.jsonl": session(),
      "node_modules/x/policy.dl": "broken",
    }).sasy("test");
    expect([status, stdout]).toEqual([0, "7 passed, 0 failed\n"]);
    expect(stderr.match(/^\S+(?=: note: skipped)/gm).sort()).toEqual([
      "a/cloudbuild.yaml",
      "a/docker-compose.yml",
      "a/old/three.jsonl",
      "a/prompts.jsonl",
    ]);
  });

  test("a session is found in any of YAML's styles", async () => {
    const value = { session: "s", steps: [{ call: "upload" }] };
    const { stdout, stderr } = await project({
      "policy.dl": policy,
      "json.yaml": JSON.stringify(value),
      "indented-json.yaml": JSON.stringify(value, undefined, 2),
      "flow.yaml": "{ session: s, steps: [{ call: upload }] }",
      "indented.yaml": "  session: s\n  steps:\n    - call: upload\n",
      "unnamed.yaml": "steps:\n  - request: https://example.com\n",
    }).sasy("test");
    expect(stdout).toBe("4 passed, 0 failed\n");
    expect(stderr).toMatch(/^unnamed\.yaml:1:1: error: `session` is missing/);
  });

  test.each([
    [["other.dl"], 2],
    [["other.dl", "logs"], 5],
    [["other.dl", "logs/a.jsonl", "./logs/a.jsonl"], 2],
    [["logs/deep/b.yaml"], 3],
  ])("%j counts %i expectations", async (args, count) => {
    const { stdout } = await project({
      "other.dl": policy,
      "beside.jsonl": session(),
      "logs/a.jsonl": session(),
      "logs/deep/b.yaml": yamlSession(),
      "logs/deep/policy.dl": policy,
    }).sasy("test", ...args);
    expect(stdout).toBe(`${count} passed, 0 failed\n`);
  });

  test("folders with awkward names are searched, and a linked folder counts once", async () => {
    const { sasy, write, path } = project();
    for (const folder of ["[a]", "!b", "{c,d}", "-e", "f.dl", "g.yaml", "h\n\\i"]) {
      write(`${folder}/policy.dl`, policy);
      write(`${folder}/*.JSONL`, session());
    }
    symlinkSync(path("[a]"), path("link"), "junction");
    expect(await sasy("test")).toEqual({ status: 0, stdout: "14 passed, 0 failed\n", stderr: "" });
    expect((await sasy("test", "--", "[a]", "link", "./-e", "f.dl")).stdout).toBe("6 passed, 0 failed\n");
  });

  test("--filter picks sessions by name, and finding no expectation is a failure", async () => {
    const { sasy } = project({ "policy.dl": policy, "a.jsonl": session("ask"), "b.yaml": yamlSession() });
    expect(await sasy("test", "--filter", "By Hand")).toMatchObject({
      status: 0,
      stdout: "3 passed, 0 failed\n",
    });
    expect(await sasy("test", "-t", "nothing")).toMatchObject({ status: 1, stdout: "0 passed, 0 failed\n" });
    expect(await project().sasy("test")).toMatchObject({ status: 1, stdout: "0 passed, 0 failed\n" });
  });
});

describe("failures", () => {
  test("a wrong expectation gives the place, both decisions and why", async () => {
    const { status, stdout } = await project({
      "policy.dl": policy,
      "a.jsonl": `\n${session("allow", "allow")}`,
      "b.yaml": yamlSession("ask"),
    }).sasy("test");
    expect(stdout).toMatch(
      /^a\.jsonl:6: leak: upload \{\}\n {2}expected allow\n {2}decided {2}deny because "Secrets stay here" \(block, policy\.dl:6\)\n( {4}.*\n)* {4}.*m1/,
    );
    expect(stdout).toContain("b.yaml:5: by hand: upload {}\n  expected ask\n");
    expect(stdout.endsWith("\n3 passed, 2 failed\n")).toBe(true);
    expect(status).toBe(1);
  });

  test("a batch counts each action, and reasons must match exactly", async () => {
    const batch = {
      type: "check",
      actions: [{ tool: "list" }, { tool: "upload" }],
      inputs: ["m2"],
      expect: ["allow", { verdict: "deny", reasons: [] }],
    };
    const { stdout } = await project({ "policy.dl": policy, "a.jsonl": session() + jsonLines(batch) }).sasy(
      "test",
      "--json",
    );
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      passed: 3,
      failed: 1,
      failures: [
        { file: "a.jsonl", line: 6, index: 1, expected: { reasons: [] }, decided: { verdict: "deny" } },
      ],
    });
  });

  test("an empty file, a denial that only an error caused and a check with no expectation get a note", async () => {
    const { status, stderr } = await project({
      "policy.dl": policy,
      "a.jsonl": "",
      "b.yaml": `session: s
steps:
  - { call: upload, args: oops, expect: deny }
  - { call: upload, args: meant, expect: deny, reasons: [] }
`,
      "c.jsonl": session().replaceAll(/,"expect":"\w+"/g, ""),
    }).sasy("test");
    expect(stderr.trimEnd().split("\n")).toEqual([
      "a.jsonl: note: this file holds no session",
      expect.stringMatching(/^b\.yaml:3: note: denied only by an error: /),
      "c.jsonl:3: note: a check with no `expect` tests nothing (2 in this file); --update adds one",
    ]);
    expect(status).toBe(0);
  });

  test("a policy error is status 1, though the other policies pass", async () => {
    const { status, stdout, stderr } = await project({
      "a/policy.dl": policy,
      "a/s.jsonl": session(),
      "b/policy.dl": "IsAuthorized(idx) :- Nope(idx).\n",
      "b/s.jsonl": session(),
    }).sasy("test");
    expect(stderr).toMatch(/^b\/policy\.dl:1:22: error/);
    expect([status, stdout]).toEqual([1, "2 passed, 0 failed\n"]);
  });

  test("every broken session file is located with its cause, and the sound one still runs", async () => {
    const broken = {
      "cut.jsonl": [session().slice(0, -9), /^cut\.jsonl:5:\d+: error: not valid JSON: it ends before/m],
      "first.jsonl": ["{oops\n", /^first\.jsonl:1:2: error: not valid JSON/m],
      "curly.jsonl": [session().replace('"leak"', "“leak”"), /^curly\.jsonl:1:38: error: .*straight/m],
      "comma.jsonl": [
        session().replace('"leak"', '"leak",'),
        /^comma\.jsonl:1:45: error: .*remove the comma/m,
      ],
      "fence.jsonl": [`\`\`\`\n${session()}`, /^fence\.jsonl:1:1: error: .*Markdown fence/m],
      "field.jsonl": [session().replace("expect", "expcet"), /^field\.jsonl:3:1: error: .*expcet/m],
      "input.jsonl": [session().replace('["m1"]', '["m9"]'), /^input\.jsonl:4:1: error: .*m9/m],
      "pretty.jsonl": [JSON.stringify(header, undefined, 2), /^pretty\.jsonl:1:1: error: not JSON Lines/m],
      "latin.jsonl": [
        Buffer.from(session().replace("m2", "é"), "latin1"),
        /^latin\.jsonl:4:1: error: .*not UTF-8/m,
      ],
      "wide.jsonl": [Buffer.from(`\uFEFF${session()}`, "utf16le"), /^wide\.jsonl:1:1: error: .*UTF-16/m],
      "wide.yaml": [Buffer.from(`\uFEFF${yamlSession()}`, "utf16le"), /^wide\.yaml:1:1: error: .*UTF-16/m],
      "typo.yaml": [
        yamlSession().replace("session", "sesion"),
        /^typo\.yaml:1:1: error: unknown key `sesion`/m,
      ],
    };
    const files = Object.fromEntries(Object.entries(broken).map(([name, [text]]) => [name, text]));
    const { status, stdout, stderr } = await project({
      ...files,
      "policy.dl": policy,
      "sound.jsonl": session(),
    }).sasy("test");
    for (const [, message] of Object.values(broken)) expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(stackTrace);
    expect([status, stdout]).toEqual([2, "2 passed, 0 failed\n"]);
  });
});

test("a byte order mark, CRLF, tabs, blank lines and no last newline change nothing", async () => {
  const untidy = (text) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}`;
  const { status, stdout, stderr } = await project({
    "policy.dl": untidy(`\n\n${policy.replaceAll(", ", ",\t")}`),
    "a.jsonl": untidy(
      session("allow", { verdict: "deny", reasons: ["Secrets stay here"] }).replaceAll("\n", "\t\n\n\t"),
    ),
    "b.yaml": untidy(yamlSession().replaceAll("\n", "\n\n")),
  }).sasy("test");
  expect([status, stdout, stderr]).toEqual([0, "5 passed, 0 failed\n", ""]);
});

test("text that looks like code, in every place that takes text, stays data", async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the text must survive a template literal
  const text = "\"'`${process.exit(9)}*/\u2028\\";
  const folder = `it's \`\${x}\` *`;
  const { status, stdout, stderr } = await project({
    [`${folder}/${folder}.dl`]: [
      "IsAuthorized(idx) :- Actions(idx, _).",
      'constructor(class) :- CurrentDepends(class), ToolResult(class, "__proto__", __proto__),',
      `  @json_get_str(__proto__, "__proto__") = ${JSON.stringify(text)}.`,
      `// @deny_message: a${text}b`,
      'Unauthorized(toString) :- Actions(toString, _), constructor("__proto__").',
    ].join("\n"),
    "s.jsonl": jsonLines(
      { ...header, name: text },
      {
        type: "message",
        id: "__proto__",
        role: "tool",
        resultOf: { tool: "__proto__", args: { ["__proto__"]: text } },
      },
      { type: "message", id: text, role: "assistant", inputs: ["__proto__"] },
      { type: "message", id: "constructor", role: "user" },
      {
        type: "check",
        action: { tool: text },
        inputs: [text],
        expect: { verdict: "deny", reasons: [`a${text}b`] },
      },
      { type: "check", action: { tool: "constructor" }, inputs: ["constructor"], expect: "allow" },
    ),
  }).sasy("test", `${folder}/${folder}.dl`, "s.jsonl");
  expect([status, stdout], stderr).toEqual([0, "2 passed, 0 failed\n"]);
});

test("terminal escapes and hidden characters are printed as codes, in the JUnit report too", async () => {
  const name = "a\u001b[2J\u202e<b>&\n9 passed";
  const { sasy, read } = project({
    "policy.dl": policy,
    "a.jsonl": session("ask").replace('"leak"', JSON.stringify(name)),
  });
  expect((await sasy("test", "--junit", "r.xml")).stdout).toContain(
    String.raw`a\u{1B}[2J\u{202E}<b>&\n9 passed`,
  );
  expect(read("r.xml")).toContain(String.raw`name="a\u{1B}[2J\u{202E}&#60;b&#62;&#38;`);
});

describe("custom functors", () => {
  const files = {
    "policy.dl":
      ".functor risk(tool: symbol): number\nIsAuthorized(i) :- Actions(i, $CallTool(tool, _)), @risk(tool) < 5.\n",
    "s.yaml": "session: s\nsteps:\n  - call: ls\n  - { call: shutdown, expect: deny }\n",
  };

  test.each([
    [
      {
        "functors.ts":
          'import { size } from "./size.js";\nexport const risk = (tool: string): number => size(tool);',
        "size.ts": "enum Unit { One = 1 }\nexport const size = (text: string) => text.length * Unit.One;",
      },
      [],
    ],
    [{ "functors.js": "export default { risk: (tool) => tool.length };" }, []],
    [
      { "lib/f.cjs": "exports.risk = (tool) => tool.length;", "functors.js": "throw 1;" },
      ["--functors", "lib/f.cjs"],
    ],
  ])("load from %j", async (modules, args) => {
    expect(await project({ ...files, ...modules }).sasy("test", ...args)).toMatchObject({
      status: 0,
      stdout: "2 passed, 0 failed\n",
    });
  });

  test.each([
    [{}, "policy.dl: error: the policy calls `@risk`"],
    [{ "functors.ts": "export const rsik = 1;" }, "functors.ts: error: the policy calls `@risk`"],
    [{ "functors.ts": "export const = ;" }, "functors.ts:1:14: error: cannot load this module"],
    [{ "functors.js": "process.exit(0);" }, "the command did not finish", "sasyProcess"],
    [{ "functors.js": "await new Promise(() => {});" }, "the command did not finish", "sasyProcess"],
  ])("%j is reported", async (modules, message, how = "sasy") => {
    const { status, stderr } = await project({ ...files, ...modules })[how]("test");
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(stackTrace);
    expect(status).toBe(2);
  });

  test("a module that logs and keeps a timer neither spoils the result nor holds the command open", () => {
    const module = 'setTimeout(() => process.exit(9), 100_000); console.log("ready");';
    const { status, stdout, stderr } = project({
      ...files,
      "functors.js": `${module} export const risk = (tool) => tool.length;`,
    }).sasyProcess("test", "--json");
    expect([status, JSON.parse(stdout).passed, stderr]).toEqual([0, 2, "ready\n"]);
  });

  test("--watch sees a changed functor, a new session file, a changed policy and a new folder", async () => {
    const { start, write } = project({ ...files, "functors.mjs": "export const risk = () => 0;" });
    const output = start("test", "--watch");
    const shows = (text) => expect.poll(output, { timeout: 60_000 }).toContain(text);
    await shows("1 passed, 1 failed");
    write("functors.mjs", "export const risk = (tool) => tool.length;");
    await shows("2 passed, 0 failed");
    write("t.yaml", files["s.yaml"]);
    await shows("4 passed, 0 failed");
    write("policy.dl", files["policy.dl"].replace("< 5", "> 5"));
    await shows("0 passed, 4 failed");
    write("new/deep/policy.dl", policy);
    await shows("no session file is beside");
    write("new/deep/a.ndjson", session());
    await shows("2 passed, 4 failed");
  });
});
