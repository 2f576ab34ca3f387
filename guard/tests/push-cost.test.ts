// A push is judged by every edit behind it, and must not go through them.
import { expect, test } from "vitest";
import { bash, judge, project } from "../testing/judge.ts";

const edit = (file) => ({ tool: "Edit", input: { file_path: file, old_string: "one", new_string: "two" } });
const source = (turn) => edit(`${project}/src/module${turn}.ts`);
const manifest = (turn) => edit(`${project}/packages/part${turn}/package.json`);
const commit = () => bash("git commit -am Work");
const pushed = "To example.com:app.git\n   1a2b3c4..5d6e7f8  main -> main";
const scan = () => bash("gitleaks git .", "INF 3 commits scanned.\nINF no leaks found");
const audit = () =>
  bash(
    "osv-scanner scan -r .",
    `Scanned ${project}/package-lock.json file and found 3 packages\nNo issues found`,
  );

test.each([
  ["edits alone", [source], ["secret_scan", "review_gate"]],
  ["manifests", [manifest], ["secret_scan", "review_gate", "dep_scan"]],
  ["commits that follow a scan", [scan, source, commit], ["secret_scan", "review_gate"]],
  ["audited manifests", [manifest, audit], ["secret_scan", "review_gate"]],
  ["earlier pushes", [manifest, commit, () => bash("git push", pushed)], ["secret_scan"]],
  ["edits in another repository", [(turn) => edit(`/home/dev/other/${turn}/package.json`)], ["secret_scan"]],
])("a push after 400 turns of %s takes the steps of a short session", (_, turn, groups) => {
  const before = Array.from({ length: 400 }, (_, number) => turn.map((call) => call(number))).flat();
  // A push takes up to 4,300 steps after a few calls, most of them to read its own command.
  const limits = { work: 5_000, milliseconds: 60_000 };
  expect(judge(bash("git push"), before, [], limits).groups).toEqual(groups);
});
