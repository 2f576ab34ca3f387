import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { policy, session } from "../testing/samples.ts";

const files = {
  "old.dl": policy,
  "new.dl": `IsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), tool != "format_disk", tool != "list".
IsAuthorized(idx) :- Actions(idx, a), IsTool(a, "format_disk").
// @ask
// @deny_message: Sure?
Unauthorized(idx) :- Actions(idx, a), IsTool(a, "read_secret").
`,
  "logs/a.jsonl": session(),
  "logs/b.yaml": `session: b
steps:
  - call: list
  - call: read_secret
  - { call: format_disk, expect: deny }
  - { call: upload, expect: deny }
`,
};

test("flips are listed newly allowed first, under the rule that causes them", async () => {
  const { status, stdout } = await project(files).sasy("diff", "old.dl", "new.dl", "logs");
  expect(stdout).toBe(`Newly allowed (3)
  old.dl:6 no longer blocks: "Secrets stay here"
    logs/a.jsonl:5: leak: upload {} (deny -> allow)
    logs/b.yaml:6: b: upload {} (deny -> allow)
  new.dl:2 now allows
    logs/b.yaml:5: b: format_disk {} (deny -> allow)

Newly asked, were allowed (1)
  new.dl:5 now asks: "Sure?"
    logs/b.yaml:4: b: read_secret {} (allow -> ask)

Newly denied (1)
  old.dl:1 no longer allows
    logs/b.yaml:3: b: list {} (allow -> deny)

5 of 6 decisions flipped
`);
  expect(status).toBe(1);
});

test("--json has both decisions of each flip", async () => {
  const { stdout } = await project(files).sasy("diff", "new.dl", "old.dl", "logs/a.jsonl", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    decisions: 2,
    flips: [
      {
        line: 5,
        old: { verdict: "allow" },
        new: { verdict: "deny" },
        causes: [{ rule: { file: "old.dl", line: 6 } }],
      },
    ],
  });
});

test("a change that flips nothing is status 0, and having nothing to compare is not", async () => {
  const { sasy } = project({ ...files, "new.dl": `\n\n${policy}`, "empty.jsonl": "" });
  expect(await sasy("diff", "old.dl", "new.dl", "logs")).toMatchObject({
    status: 0,
    stdout: "0 of 6 decisions flipped\n",
  });
  expect((await sasy("diff", "old.dl", "new.dl", "empty.jsonl")).status).toBe(2);
});

test("other reasons and transforms under the same verdict are listed, and flip nothing", async () => {
  const { sasy } = project({
    ...files,
    "old.dl": `${policy}ApplyTransform(idx, "redact") :- Actions(idx, a), IsTool(a, "list").`,
    "new.dl": policy.replace("stay here", "stay"),
  });
  expect(await sasy("diff", "old.dl", "new.dl", "logs")).toEqual({
    status: 0,
    stderr: "",
    stdout: `Same verdict, other reasons or transforms
  no longer gives the block reason "Secrets stay here"
    logs/a.jsonl:5 and 1 more
  now gives the block reason "Secrets stay"
    logs/a.jsonl:5 and 1 more
  no longer has the transform "redact"
    logs/b.yaml:3

0 of 6 decisions flipped
`,
  });
});

test("a file that both policies include is named, since a change to it cannot show", async () => {
  const root = '#include "rules.dl"';
  const { stderr } = await project({ ...files, "old.dl": root, "new.dl": root, "rules.dl": policy }).sasy(
    "diff",
    "old.dl",
    "new.dl",
    "logs",
  );
  expect(stderr).toMatch(/^rules\.dl: note: both policies include this very file.*\n$/);
});
