import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../../testing/paths.ts";

const hostsAndTools =
  /claude|anthropic|codex|\bpi\b|\/hosts\/|(?:Pre|Post)ToolUse|AskUserQuestion|WebFetch|WebSearch|apply_patch|"(?:Bash|Read|Write|Edit|Grep|Agent|Task|Skill)"/i;

function mentionsIn(folder, recursive) {
  return readdirSync(join(projectRoot, folder), { recursive })
    .filter((file) => /\.(?:ts|dl)$/.test(file) && !/\.test\.ts$|testing\//.test(file))
    .flatMap((file) =>
      readFileSync(join(projectRoot, folder, file), "utf8")
        .split("\n")
        // `"read"` and its like are words of the shell too.
        .filter(
          (line) =>
            hostsAndTools.test(
              line.replace(/"[a-z]+"/g, (word) => (/claude|codex|"pi"/.test(word) ? word : "")),
            ) && !line.startsWith("#include"),
        )
        .map((line) => `${file}: ${line.trim()}`),
    );
}

test("the core names no host, and none of their tools", () =>
  expect(mentionsIn("guard/core", true)).toEqual([]));

test("nor does any built-in rule", () => expect(mentionsIn("stdlib/guard", false)).toEqual([]));
