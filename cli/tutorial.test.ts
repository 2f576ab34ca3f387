// Follows docs/tutorial.md: makes each edit, runs each command, and compares what the page shows.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../testing/paths.ts";
import { project } from "./testing/project.ts";

/** Each fenced block, with the last file that the prose above it names. */
function blocksOf(page) {
  return [...page.matchAll(/(.*?)^```(\w+)\n(.*?)^```$/gms)].map(([, prose, language, text]) => ({
    file: prose.match(/(?<=`)\w+\.(dl|yaml)(?=`)/g)?.at(-1),
    language,
    text,
  }));
}

function sideOf(diff, otherSign) {
  const lines = diff.split("\n").filter((line) => !line.startsWith(otherSign));
  return lines.map((line) => line.slice(1)).join("\n");
}

/** A line of `…` stands for any lines. */
function patternOf(shown) {
  const parts = shown.split("…\n").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${parts.join("(.*\\n)*?")}$`);
}

test("the tutorial works as it is written", async () => {
  const { sasy, node, read, write, has, linkPackage } = project();
  linkPackage();
  const programs = {
    npx: (_, ...args) => sasy(...args),
    node,
    cp: (from, to) => {
      write(to, read(from));
      return { status: 0, stdout: "", stderr: "" };
    },
  };
  const failing = [];

  for (const { file, language, text } of blocksOf(
    readFileSync(join(projectRoot, "docs/tutorial.md"), "utf8"),
  )) {
    if (language === "diff") {
      expect(read(file)).toContain(sideOf(text, "+"));
      write(
        file,
        read(file).replace(sideOf(text, "+"), () => sideOf(text, "-")),
      );
    } else if (language !== "console") {
      write(file, `${has(file) ? read(file) : ""}${file.endsWith(".dl") ? "\n" : ""}${text}`);
    } else {
      for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const [program, ...args] = command.split(" ");
        const { status, stdout, stderr } = await programs[program](...args);
        expect(stderr + stdout, command).toMatch(patternOf(shown));
        if (status !== 0) failing.push(command);
      }
    }
  }
  expect(failing).toEqual(["npx sasy test", "npx sasy diff old.dl policy.dl refunds.yaml"]);
});
