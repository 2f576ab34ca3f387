import { describe, expect, test } from "vitest";
import { bash, judge, lines, project } from "../testing/judge.ts";

const write = (path, count = 1) => ({
  tool: "Write",
  input: { file_path: path, content: "x\n".repeat(count) },
});
const edit = write(`${project}/src/a.ts`);
const clean = "INF 3 commits scanned.\nINF no leaks found";
const scan = bash("gitleaks git .", clean);
const fileScan = bash("gitleaks dir .", clean);
const leaks = { ...bash("gitleaks git", "WRN leaks found: 2"), failed: true };
const commit = bash("git commit -am x");

function group(name, cases) {
  describe(name, () => {
    test.each(cases)("%s: %s", (_, verdict, before, command = "git push") => {
      expect(judge(bash(command), before, [["rule_on", name]]).verdict).toBe(verdict);
    });
  });
}

group("secret_scan", [
  ["nothing at all", "deny", []],
  ["a push behind wrappers", "deny", [], "cd . && env A=1 git -C . -c a=b push"],
  ["a scan that has not ended", "deny", [], "gitleaks git . && git push"],
  ["no push", "allow", [], "git stash push; git push --dry-run; echo git push"],
  ["the older subcommand", "allow", [edit, bash("gitleaks detect --source . -v 2>&1 | tee scan.log", clean)]],
  ["a filtered summary", "allow", [bash("gitleaks git 2>&1 | grep 'no leaks found'", "no leaks found")]],
  ["a summary echoed beside the scanner", "deny", [bash("gitleaks git -x; echo no leaks found", clean)]],
  ["its help", "deny", [bash("gitleaks git --help; cat old.log", clean)]],
  [
    "a summary formatted beside it",
    "deny",
    [bash("false && gitleaks git; printf 'no leaks %s' found", clean)],
  ],
  ["a version", "deny", [bash("gitleaks version; cat old.log", clean)]],
  ["a scanner that is missing", "deny", [{ ...bash("gitleaks git", "command not found"), failed: true }]],
  ["a scanner that gave up", "deny", [bash("gitleaks git", `ERR failed to scan Git repository\n${clean}`)]],
  ["a scan of other input", "deny", [bash("echo | gitleaks stdin", clean)]],
  ["a scan of another repository", "deny", [bash("cd ../other && gitleaks git", clean)]],
  ["a scan of the repository around it", "deny", [bash("gitleaks git ..", clean)]],
  ["a scan of another folder", "deny", [edit, bash("gitleaks dir docs", clean)]],
  ["a later edit elsewhere", "allow", [scan, write("/tmp/notes.md"), write(`${project}-old/a`)]],
  ["a later edit that failed", "allow", [scan, { ...edit, failed: true }]],
  ["a later edit by the shell", "deny", [scan, bash("sed -i s/a/b/ src/a.ts")]],
  ["a later edit in the scan's command", "deny", [bash("gitleaks dir . && echo x > a", clean)]],
  ["an edit in the push's command", "deny", [fileScan], "echo x > a && git commit -am x && git push"],
  ["a push that is logged", "allow", [scan], "git push 2>&1 | tee push.log"],
  ["a commit, then a scan", "allow", [edit, commit, scan]],
  ["both in one command", "allow", [edit, bash("git commit -am x && gitleaks git", clean)]],
  ["a scan of commits, then a commit", "deny", [edit, scan, commit]],
  ["those in one command", "deny", [edit, bash("gitleaks git && git commit -am x", clean)]],
  ["a commit in the push's command", "deny", [edit, scan], "git commit -am x && git push"],
  ["a scan of files, then a commit", "allow", [edit, fileScan, commit]],
  ["a scan of what is staged, then a commit", "allow", [edit, bash("gitleaks git --staged", clean), commit]],
  ["a scan of files before the edit", "deny", [fileScan, edit, scan, commit]],
  ["findings, then none", "allow", [leaks, edit, scan]],
  ["none, then findings", "ask", [scan, leaks]],
  ["findings, then a smaller scan", "ask", [leaks, bash("gitleaks dir docs", clean)]],
  [
    "findings that exit with 0",
    "ask",
    [bash("gitleaks git || echo no leaks found", "leaks found: 1\nno leaks found")],
  ],
]);

const review = { tool: "Agent", input: { subagent_type: "code-reviewer" } };
const large = write("a.ts", 151);
const push = bash("git push", "1111111..2222222  main -> main");
group("review_gate", [
  ["lines that were pushed", "allow", [large, push, edit]],
  [
    "lines that their own command pushed",
    "allow",
    [bash(`echo '${"x\n".repeat(151)}' > a; git commit -am a; git push`)],
  ],
  ["lines after a push", "ask", [push, large]],
  ["a push that failed", "ask", [large, { ...push, failed: true }]],
  ["a rejection behind a pipe", "ask", [large, bash("git push 2>&1 | tail", " ! [rejected]  main -> main")]],
  ["a push from another repository", "ask", [large, bash("git -C ../other push")]],
  ["at the limit", "allow", [write("a.ts", 150)]],
  ["equal edits add up", "ask", [write("a.ts", 80), write("a.ts", 80)]],
  [
    "a large removal",
    "ask",
    [{ tool: "Edit", input: { file_path: "a", old_string: "x\n".repeat(200), new_string: "" } }],
  ],
  ["a here-doc", "ask", [bash(`cat > a <<E\n${"x\n".repeat(200)}E`)]],
  ["another repository", "allow", [write("/tmp/a", 200)]],
  ["a small edit after the review", "allow", [large, review, edit]],
  ["a review too early", "ask", [review, large]],
  ["a review that failed", "ask", [large, { ...review, failed: true }]],
  ["a review skill", "allow", [large, { tool: "Skill", input: { skill: "security-review" } }]],
  ["a review command", "allow", [large, { tool: "SlashCommand", input: { command: "/review 12" } }]],
  ["another command", "ask", [large, { tool: "SlashCommand", input: { command: "/fix review" } }]],
  ["a preview", "ask", [large, { tool: "Skill", input: { skill: "preview" } }]],
  [
    "another sub-agent",
    "ask",
    [large, { tool: "Agent", input: { subagent_type: "Explore", prompt: "review" } }],
  ],
]);

const manifest = write("package.json");
const osv = bash(
  "osv-scanner scan -r .",
  "Scanned package-lock.json file and found 9 packages\nNo issues found",
);
const vulnerable = "Total 1 package affected by 2 known vulnerabilities\n0 vulnerabilities can be fixed";
group("dep_scan", [
  ...["web/yarn.lock", "requirements-dev.txt", "Cargo.toml", "go.sum"].map((path) => [
    path,
    "ask",
    [write(path)],
  ]),
  ["another file", "allow", [edit, write("tsconfig.json"), write("/tmp/package.json")]],
  ["an added package", "ask", [bash("pnpm add -D x")]],
  ["an install that adds none", "allow", [bash("npm install; npm ci; npm i -g x")]],
  ["a clean run", "allow", [manifest, osv, edit]],
  [
    "a clean run on the lockfile",
    "allow",
    [manifest, { ...osv, input: { command: "osv-scanner -L package-lock.json" } }],
  ],
  ["a dependency set by npm", "ask", [bash("npm pkg set dependencies.a=1")]],
  [
    "a clean run that names no folder",
    "allow",
    [manifest, { ...osv, input: { command: "osv-scanner scan" } }],
  ],
  ["a run too early", "ask", [osv, manifest]],
  ["a run elsewhere", "ask", [manifest, { ...osv, input: { command: "osv-scanner docs" } }]],
  ["findings", "ask", [manifest, bash("osv-scanner . || true", vulnerable)]],
  ["a run that failed", "ask", [manifest, { ...osv, failed: true }]],
  [
    "echoed words",
    "ask",
    [manifest, bash("osv-scanner . >/dev/null; echo No issues found", "No issues found")],
  ],
]);

describe("public_push", () => {
  const verdict = (command, before, ...seen) =>
    judge(bash(command), before, [
      ["rule_on", "public_push"],
      ...seen.map((one, at) => ["visibility", `r${at}`, one]),
    ]).verdict;
  const secret = [bash("cat .env")];

  test.each(lines`
    git push
    gh issue create -t a -b b
    gh -R a/b pr comment 1 --body x
    gh pr create --fill
    gh issue close 1 -c done
    gh gist create notes
    gh api repos/a/b/issues -f title=x
    gh api -X PATCH repos/a/b/issues/1
    gh api graphql -f query='mutation { a }'
    gh repo create x --public --source . --push
  `)("%j asks only after a source", (command) => {
    expect([verdict(command, secret), verdict(command, [])]).toEqual(["ask", "allow"]);
  });

  test.each(lines`
    gh issue list; gh pr view 1 --comments; gh pr checks
    gh api repos/a/b/issues -X GET -f state=open
    gh api graphql -f query='{ viewer { login } }'
  `)("%j publishes nothing", (command) => expect(verdict(command, secret)).toBe("allow"));

  test("every target must be private", () => {
    const cases = [["private"], ["public"], ["private", "unknown"]];
    expect(cases.map((seen) => verdict("git push", secret, ...seen))).toEqual(["allow", "ask", "ask"]);
  });

  test("the call may read the secret itself", () =>
    expect(verdict("gh issue create -F .env", [])).toBe("ask"));
});
