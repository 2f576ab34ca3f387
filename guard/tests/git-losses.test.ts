// The commands are only judged, against what git says of real repositories.
import { expect, test } from "vitest";
import { Host, toolUse } from "../testing/host.ts";
import { lines } from "../testing/judge.ts";
import { busyRepository, pushedRepository } from "../testing/repository.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const sandbox = await sharedSandbox({ ruleOn: ["irreversible"] });
const busy = busyRepository(sandbox);
const tidy = pushedRepository(sandbox, ["src/a.ts", "lib/a.ts", "logs/a"]);
tidy.commit("b.txt", "pushed\n");
tidy.git("branch", "spike");
tidy.git("push", "origin", "main", "spike");
busy.git("branch", "merged");
busy.git("push", "origin", "spike:only-there", "main:same");
busy.git("commit", "--allow-empty", "--message", "unpushed");
busy.git(
  "branch",
  "--force",
  "spike",
  busy.git("commit-tree", "-p", "main", "-m", "idea", "main^{tree}").trim(),
);

async function decisionOn(command, { root }) {
  return (await new Host(sandbox, { cwd: root }).before(toolUse("Bash", { command }))).decision;
}

test.each(lines`
  git reset --hard
  git reset --hard HEAD~1
  git checkout .
  git checkout logs/a
  git checkout -f main
  git checkout HEAD -- src
  git -C src restore a.ts
  git restore --staged --worktree .
  git switch --discard-changes main
  git rm -f lib/a.ts
  git clean -xf
  git stash clear
  git branch --delete --force spike
  git checkout -B spike main
  git switch -C spike
  git branch -M main spike
  git update-ref -d refs/heads/spike
`)("%s asks only where there is something to lose", async (command) => {
  expect([await decisionOn(command, busy), await decisionOn(command, tidy)]).toEqual(["ask", "pass"]);
});

test.each(lines`
  git checkout spike
  git checkout -- README.md
  git checkout --theirs src/a.ts
  git restore --staged src
  git reset --soft HEAD~1
  git clean -nf
  git clean -f src
  git branch -d spike
  git branch -D merged
  git merge spike && git branch -D spike
  git push origin --delete same
  git stash && git reset --hard
  git stash apply && git stash drop
  git commit -am wip && git checkout -- .
  git gc
  cd /tmp/scratch-repository && git reset --hard
`)("%s loses nothing", async (command) => expect(await decisionOn(command, busy)).toBe("pass"));

test.each(lines`
  git push origin :only-there
  git commit -am wip && git reset --hard origin/main
  git stash && git stash pop && git checkout .
  git stash push src && git reset --hard
`)("%s loses work", async (command) => expect(await decisionOn(command, busy)).toBe("ask"));

test.each(lines`
  git stash && git stash drop
  git push origin --delete main
  git reset --hard "$commit"
  git reset --hard no-such-commit
  ssh box git reset --hard
  git filter-branch --tree-filter true
`)("git cannot vouch for %s", async (command) => expect(await decisionOn(command, tidy)).toBe("ask"));

test("asking git runs none of the repository's filters", async () => {
  const repository = pushedRepository(sandbox);
  repository.commit(".gitattributes", "*.txt filter=noting\n");
  repository.git("config", "filter.noting.clean", `touch ${sandbox.root}/ran; cat`);
  repository.write("a.txt", "other\n");
  expect(await decisionOn("git checkout -- a.txt", repository)).toBe("ask");
  expect(await decisionOn("git checkout -- README.md", repository)).toBe("pass");
  expect(sandbox.has(`${sandbox.root}/ran`)).toBe(false);
});
