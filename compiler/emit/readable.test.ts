// A reviewer reads a module beside its policy. The guard's is the largest that we ship.
import { describe, expect, test } from "vitest";
import { groupBy } from "../core/group-by.ts";
import { generate } from "../generate.ts";
import { analysed } from "../testing/analysed.ts";

function moduleOf(source: string, files: Record<string, string> = {}): string {
  const readFile = (path: string): string => files[path.replace(/^.*?(?=\w+\/\w+\.dl$)/, "")] as string;
  return generate(analysed(source, { readFile }), "ts").code;
}

/** The names of the functions that hold rules, whether or not their answers are remembered. */
function functionsIn(code: string): string[] {
  return Array.from(code.matchAll(/^ {2}(?:function (\w+)|const (\w+) = remembered)/gm), ([, a, b]) =>
    String(a ?? b),
  );
}

const countLines = (text: string): number => text.split("\n").length - 1;

describe("the guard's module", () => {
  const program = analysed("#include <sasy/guard.dl>\n");
  const { code } = generate(program, "ts");
  const sources = program.rules
    .map(({ source }) => source)
    .filter(({ file }) => file.startsWith("sasy/guard"));
  const policy = [...new Map(sources.map(({ file, span }) => [file, span.file.text])).values()].join("");
  /** From each rule's location to the next. */
  const sections = code
    .split(/^(?= {2}\/\/ At )/m)
    .slice(1)
    .map((text) => {
      const [, file = "", line] = /At (\S+):(\d+)/.exec(text) ?? [];
      return { place: `${file}:${line}`, stem: /(\w+)\.dl/.exec(file.replaceAll("-", "_"))?.[1], text };
    });

  test("has at most five lines, and five characters, for each of the policy's", () => {
    expect(countLines(policy)).toBeGreaterThan(1000);
    expect(countLines(code) / countLines(policy)).toBeLessThanOrEqual(5);
    expect(code.length / policy.length).toBeLessThanOrEqual(5);
  });

  test("has one statement a line", () => {
    const statements = code.replaceAll(/"(?:[^"\\\n]|\\.)*"|\/\/.*|for \(let .*/g, "");
    expect(statements.match(/.*;.+/g)).toBeNull();
  });

  test("follows every location with the text that stands there", () => {
    const rules = groupBy(program.rules, ({ source }) => `${source.file}:${source.span.line}`);
    const locations = [...code.matchAll(/\/\/ (?:At|with) (\S+)\n(.*)/g)];
    expect(locations.length).toBeGreaterThan(100);
    for (const [, place = "", next] of locations) {
      const starts = (rules.get(place) ?? []).map(
        ({ source: { span } }) => `// | ${span.file.text.slice(span.start, span.end).split("\n")[0]}`,
      );
      expect(starts, place).toContain(next?.trim());
    }
  });

  test("keeps each rule's functions in one place, and names them for its file", () => {
    expect(new Set(sections.map(({ place }) => place)).size).toBe(sections.length);
    for (const { place, stem, text } of sections) {
      const [own = ""] = text.split(/^.*, by any of its rules\.$/m);
      const strangers = functionsIn(own).filter((name) => !name.startsWith(`${stem}_`));
      expect(
        strangers.filter((name) => !name.endsWith("_base")),
        place,
      ).toEqual([]);
    }
  });

  test("has few functions for each rule", () => {
    expect(functionsIn(code).length / sections.length).toBeLessThanOrEqual(2.5);
    expect(sections.filter(({ text }) => functionsIn(text).length > 10).map(({ place }) => place)).toEqual(
      [],
    );
  });
});

test("rules on the same line of two files are named apart, even where the files have one name", () => {
  const rule = (tool: string): string => `Unauthorized(idx) :- Actions(idx, $CallTool("${tool}", _)).\n`;
  const files = {
    "mail/rules.dl": rule("send"),
    "shop/rules.dl": rule("buy"),
    "shop/stock.dl": rule("sell"),
  };
  const includes = Object.keys(files).map((file) => `#include "${file}"\n`);
  expect(functionsIn(moduleOf(`${includes.join("")}IsAuthorized(idx) :- Actions(idx, _).\n`, files))).toEqual(
    [
      "decideAction",
      "mail_rules_reason_line1",
      "shop_rules_reason_line1",
      "stock_reason_line1",
      "policy_allow_line4",
    ],
  );
});

test("groups of alternatives are called, and a helper serves all its callers", () => {
  const code = moduleOf(`.decl Mail(idx: unsigned, to: symbol, size: number)
Mail(idx, to, size) :-
    Actions(idx, $CallTool("send", args)), size = @json_get_int(args, "size"),
    (field = "to"; field = "cc"; field = "bcc"),
    (to = @json_get_str(args, field); ActionMetadata(idx, "alias", field, to)).
IsAuthorized(idx) :- Mail(idx, _, _).
Unauthorized(idx) :- Mail(idx, "press", _).
Unauthorized(idx) :- Mail(idx, _, size), size > 100.
`);
  expect(functionsIn(code).sort()).toEqual([
    "decideAction",
    "policy_Mail",
    "policy_allow_line6",
    "policy_either_line4",
    "policy_either_line5",
    "policy_reason_line7",
    "policy_reason_line8",
  ]);
  expect(code).not.toMatch(/doubt|fail|Truth/i);
});

test("`HasRole` reads the principal once", () => {
  const code = moduleOf('IsAuthorized(idx) :- Actions(idx, _), HasRole("admin").\n');
  expect(code.match(/principal/g)).toHaveLength(1);
  expect(code).toContain('db.roles.includes("admin")');
});
