import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { policy, session, yamlSession } from "../testing/samples.ts";

test("--coverage names the rule that never fired, writes lcov, and has a threshold", async () => {
  const { sasy, read } = project({
    "policy.dl": `${policy}Unauthorized(idx) :- Actions(idx, a), IsTool(a, "never").\n`,
    "a.jsonl": session(),
  });
  const { status, stdout } = await sasy("test", "--coverage", "--lcov", "out/lcov.info");
  expect(stdout).toMatch(/never fired.*policy\.dl:7.*\n2 passed, 0 failed\n$/is);
  expect(status).toBe(0);
  expect(read("out/lcov.info")).toMatch(/SF:.*policy\.dl\n.*DA:6,1\nDA:7,0\n/s);

  const strict = await sasy("test", "--coverage-threshold", "100");
  expect(strict.stderr).toContain("under the threshold of 100%");
  expect(strict.status).toBe(1);
  expect((await sasy("test", "--coverage-threshold", "10")).status).toBe(0);
});

test("a policy with no sessions is under the threshold, though another is covered", async () => {
  const { status, stderr } = await project({
    "a/policy.dl": policy,
    "a/s.jsonl": session(),
    "b/policy.dl": policy,
  }).sasy("test", "--coverage-threshold", "10");
  expect(stderr.match(/\S+(?= is under the threshold)/g)).toEqual(["b/policy.dl"]);
  expect(status).toBe(1);
});

test("--junit has a case for each session and for each broken file", async () => {
  const { sasy, read } = project({
    "policy.dl": policy,
    "a.jsonl": session("ask"),
    "b.yaml": yamlSession(),
    "c.jsonl": "{oops",
  });
  await sasy("test", "--junit", "junit.xml");
  const xml = read("junit.xml");
  expect(xml).toContain('<testsuite name="sasy" tests="3" failures="1" errors="1">');
  expect(xml).toMatch(
    /<testcase name="leak" [^>]*file="a.jsonl" line="1"><failure [^>]*>a.jsonl:3: .*expected ask/s,
  );
  expect(xml).toMatch(/<testcase name="by hand" [^>]*\/>/);
  expect(xml).toMatch(/<testcase name="c.jsonl" [^>]*><error message="not valid JSON/);
});

test.each(["--junit", "--lcov"])("%s replaces an earlier report and nothing else", async (option) => {
  const { sasy, read } = project({ "policy.dl": policy, "a.jsonl": session() });
  expect([(await sasy("test", option, "policy.dl")).status, read("policy.dl")]).toEqual([2, policy]);
  expect([
    (await sasy("test", option, "report")).status,
    (await sasy("test", option, "report")).status,
  ]).toEqual([0, 0]);
});

test("one report does not overwrite the other", async () => {
  const { sasy, has } = project({ "policy.dl": policy, "a.jsonl": session() });
  expect([(await sasy("test", "--junit", "report", "--lcov", "./report")).status, has("report")]).toEqual([
    2,
    false,
  ]);
});

test("--update rewrites the wrong expectations, and no other byte", async () => {
  const file = (single, batch, added, hash) =>
    [
      `\uFEFF${session().trimEnd().replaceAll("\n", "\r\n")}`,
      "",
      `\t{ "expect" : ${single}, "type": "check", "action": {"tool": "upload", "args": {"expect": 1.50}}, "inputs": ["m2"] }`,
      `{"type":"check","expect":"ask","actions":[{"tool":"ls"},{"tool":"upload"}],"inputs":["m2"],"expect":${batch},"policy":"${hash}"}`,
      `{"type":"check","action":{"tool":"ls"},"inputs":[]${added}} `,
    ].join("\r\n");
  const { sasy, read } = project({
    "policy.dl": policy,
    "a.jsonl": file('"allow"', '["allow",{"verdict":"ask","reasons":[]}]', "", "0"),
  });
  expect(await sasy("test", "--update")).toMatchObject({
    status: 0,
    stdout: "3 expectations updated\n6 passed, 0 failed\n",
  });
  const [hash] = /[0-9a-f]{64}/.exec(read("a.jsonl"));
  const added = ',"expect":{"verdict":"allow","reasons":[],"transforms":[]}';
  expect(read("a.jsonl")).toBe(
    file('"deny"', '["allow",{"verdict":"deny","reasons":["Secrets stay here"]}]', added, hash),
  );
  expect((await sasy("test")).stdout).toBe("6 passed, 0 failed\n");
});

test("--update says when it accepts a denial that only an error caused", async () => {
  const { stderr } = await project({
    "policy.dl": "IsAuthorized(idx) :- Actions(idx, _), 1 / idx > 0.",
    "a.jsonl": session(),
  }).sasy("test", "--update");
  expect(stderr).toMatch(/^a\.jsonl:3: note: denied only by an error: .*\n$/);
});

test("--update leaves YAML, a broken file and filtered sessions alone", async () => {
  const files = {
    "policy.dl": policy,
    "a.yaml": yamlSession("ask"),
    "b.jsonl": `${session("ask").replace("leak", "by hand")}{`,
    "c.jsonl": session("ask"),
  };
  const { sasy, read } = project(files);
  const { stdout, stderr } = await sasy("test", "--update", "--filter", "by hand");
  expect(stdout).toContain("0 expectations updated\n2 passed, 1 failed");
  expect(stderr).toContain("leaves YAML files alone");
  for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
});
