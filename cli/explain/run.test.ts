import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { projectRoot } from "../../testing/paths.ts";
import { project, runSasy } from "../testing/project.ts";
import { header, jsonLines, policy, session, stackTrace, yamlSession } from "../testing/samples.ts";
import { fullHistory } from "./testing/history.ts";
import { hostileSession } from "./testing/hostile.ts";

function explainIn(files: Record<string, string> = {}) {
  const made = project({ "policy.dl": policy, "s.jsonl": session(), "s.yaml": yamlSession(), ...files });
  return { ...made, explain: (...args: string[]) => made.sasy("explain", "policy.dl", ...args) };
}

const confidential = policy.replace("read_secret", "read_confidential").replace("upload", "publish");

describe("in the terminal", () => {
  test("a denial in YAML is proved down to its messages and their lines", async () => {
    const { status, stdout, stderr } = await explainIn().explain("--at", "s.yaml:6");
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toMatchInlineSnapshot(`
      "deny: upload {}

      Blocks: Secrets stay here
        policy.dl:6  Unauthorized(idx) :-
          Actions(idx, a)
          IsTool(a, "upload")
          Tainted()
            policy.dl:3  Tainted() :-
              CurrentDepends(id)  // id = "m6"
              ToolResult(id, "read_secret", _)
        path: m6 -> m7 -> this call

      Allows
        policy.dl:1  IsAuthorized(idx) :-
          Actions(idx, $CallTool(tool, _))
          tool != "format_disk"

      Messages
        m6  line 4  tool       result of read_secret {}
        m7  line 5  assistant  calls upload {}
      "
    `);
  });

  test("an allow in JSON Lines gives the nearest miss, and notes another expectation", async () => {
    const { status, stdout, stderr } = await explainIn({ "s.jsonl": session("deny") }).explain(
      "--at",
      "s.jsonl:3",
    );
    expect(status).toBe(0);
    expect(stdout).toContain("Does not block: Secrets stay here");
    expect(stdout).toContain("m1 matches but is not an ancestor of this call");
    expect(stderr).toBe("s.jsonl:3:1: note: this check expects deny\n");
  });

  test("--rule takes a helper in an included file, by its path from here", async () => {
    const { sasy } = project({
      "rules/policy.dl": '#include "more.dl"\nIsAuthorized(idx) :- Actions(idx, _), !Tainted().',
      "rules/more.dl": '\nTainted() :- CurrentDepends(id), ToolResult(id, "read_secret", _).',
      "s.jsonl": session(),
    });
    const { stdout } = await sasy(
      "explain",
      "rules/policy.dl",
      "--at",
      "s.jsonl:5",
      "--rule",
      "rules/more.dl:2",
    );
    expect(stdout).toContain("Derives: Tainted()\n  more.dl:2  Tainted() :-");
    expect(stdout).not.toContain("IsAuthorized");
  });

  test("--all shows the rules that do not bear on the verdict", async () => {
    const more = `${policy}// @deny_message: No mail\nUnauthorized(idx) :- Actions(idx, $CallTool("mail", _)).`;
    const { explain } = explainIn({ "policy.dl": more });
    expect((await explain("--at", "s.jsonl:5")).stdout).not.toContain("No mail");
    expect((await explain("--at", "s.jsonl:5", "--all")).stdout).toContain("Does not block: No mail");
  });

  test("--json has each action of a batch, with the policy's own functors and a malformed action", async () => {
    const { stdout } = await explainIn({
      "policy.dl":
        ".functor long(text: symbol): number\nIsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), @long(tool) = 0.",
      "functors.js": "export const long = (text) => Number(text.length > 4);",
      "s.jsonl": jsonLines(header, {
        type: "check",
        actions: [{ tool: "ls" }, { tool: "upload" }, { tool: "ls", args: "[" }],
        inputs: [],
      }),
    }).explain("--at", "s.jsonl:2", "--json");
    expect(JSON.parse(stdout).actions).toMatchObject([
      {
        decision: { verdict: "allow" },
        findings: [{ effect: "allow", rule: { file: "policy.dl", line: 2 } }],
      },
      { decision: { verdict: "deny" }, misses: [{ failed: "@long(tool) = 0" }] },
      { decision: { reasons: [{ kind: "error" }] }, findings: [] },
    ]);
  });

  test("a denial in a full history of 1,000 messages has its path", async () => {
    const events = fullHistory(1000);
    const { explain } = explainIn({ "policy.dl": confidential, "s.jsonl": jsonLines(...events) });
    expect((await explain("--at", `s.jsonl:${events.length}`)).stdout).toContain(
      "path: m12 -> m1000 -> this call",
    );
  });

  test("hidden characters and escapes are visible codes", async () => {
    const { stdout } = await explainIn({ "s.jsonl": hostileSession }).explain("--at", "s.jsonl:4");
    expect(stdout).toMatch(/^[ -~\n]*$/);
    for (const code of ["\\u{1B}[2J", "\\u{E0041}", "\\u{9B}", "\\u{200B}"]) expect(stdout).toContain(code);
  });
});

describe("--mermaid", () => {
  test("draws the graph with the path in bold", async () => {
    expect((await explainIn().explain("--at", "s.jsonl:5", "--mermaid")).stdout).toMatchInlineSnapshot(`
      "flowchart TD
        message1["m1 tool<br>result of read#95;secret {}"]
        check2_0(["allow, line 3<br>upload {}"])
        message3["m2 assistant"]
        check4_0(["deny, line 5<br>upload {}"])
        message1 ==> message3
        message3 ==> check4_0
        classDef allow fill:#dcfce7,stroke:#15803d,color:#000
        classDef ask fill:#fef3c7,stroke:#b45309,color:#000
        classDef deny fill:#fee2e2,stroke:#b91c1c,color:#000
        classDef lit stroke:#7c3aed,stroke-width:4px
        class check2_0 allow
        class check4_0 deny
        class check4_0,message1,message3 lit
        linkStyle 0,1 stroke:#7c3aed
      "
    `);
  });

  test("leaves no character in a label that Mermaid would read", async () => {
    const { stdout } = await explainIn({ "s.jsonl": hostileSession }).explain(
      "--at",
      "s.jsonl:4",
      "--mermaid",
    );
    const nodes = stdout.split("\n").filter((line) => line.includes("["));
    expect(nodes).toHaveLength(3);
    for (const line of nodes) expect(line).toMatch(/^ {2}\w+\(?\["([a-z\d ,{}]|#\d+;|<br>)*"\]\)?$/i);
  });

  test("breaks up what Mermaid reads even in a quoted label", async () => {
    const message = {
      type: "message",
      id: "m1",
      role: "user",
      text: "direction TB $$x$$ fa:fa-car",
      toolCalls: null,
    };
    const lines = jsonLines(header, message, { type: "check", action: { tool: "ls" }, inputs: ["m1"] });
    const { stdout } = await explainIn({ "s.jsonl": lines }).explain("--at", "s.jsonl:3", "--mermaid");
    expect(stdout).toContain("direction#32;TB #36;<wbr>#36;x#36;<wbr>#36; fa#58;<wbr>fa");
  });

  test("stays within Mermaid's limits for a long session, and keeps the source of the path", async () => {
    const events = fullHistory(1000);
    const { explain } = explainIn({ "policy.dl": confidential, "s.jsonl": jsonLines(...events) });
    const { stdout } = await explain("--at", `s.jsonl:${events.length}`, "--mermaid");
    expect(stdout.length).toBeLessThan(50_000);
    expect(stdout.match(/-->|==>|-\.->/g)?.length).toBeLessThan(500);
    expect(stdout).toContain('message17["m12 tool');
    expect(stdout).toContain("message17 ==> message1444");
    expect(stdout).toContain("320 of this session");
  });
});

test.each([
  [["--at", "s.jsonl:4"], "s.jsonl:4:1: error: no check is on this line; the nearest is on line 3"],
  [["--at", "s.jsonl:5", "--rule", "2"], "no rule stands on line 2 of policy.dl; the nearest is on line 1"],
  [["--at", "s.jsonl:5", "--rule", "Tainted"], "`--rule` takes LINE or FILE:LINE"],
  [["--at", "s.jsonl:5", "--html", "s.yaml"], "`--html` takes one file whose name ends in .html"],
  [["--at", "s.jsonl:5", "--html", "--mermaid"], "give only one of"],
])("%j is refused", async (args, message) => {
  const { explain, read } = explainIn();
  const { status, stdout, stderr } = await explain(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(stackTrace);
  expect(read("s.yaml")).toBe(yamlSession());
});

test("a policy with errors gives its diagnostics and status 1", async () => {
  const { status, stdout } = await explainIn({ "policy.dl": "IsAuthorized(idx) :- Missing(idx)." }).explain(
    "--at",
    "s.jsonl:5",
    "--json",
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout).diagnostics).toMatchObject([{ severity: "error" }]);
});

test("the manual's examples print what it shows", async () => {
  const manual = readFileSync(join(projectRoot, "docs", "explain.md"), "utf8");
  const examples = [...manual.matchAll(/^\$ sasy (.*)\n([\s\S]*?)^```/gm)];
  expect(examples).toHaveLength(3);
  for (const [, command = "", shown] of examples)
    expect((await runSasy(command.split(" "))).stdout).toBe(shown);
});
