import fc from "fast-check";
import { expect, test } from "vitest";
import { sources } from "../../grammar/testing/sources.ts";
import { formatDiagnostic } from "../diagnostics/format.ts";
import { planProgram } from "../strategies/index.ts";
import { policies } from "../testing/programs.ts";
import { runs, timeout } from "../testing/runs.ts";
import { analyse } from "./index.ts";

const token = /"(?:[^"\\]|\\.)*"|[$@]?\w+|:-|[!<>]=|\s+|./g;
const isTerm = (text: string) => /^["$\w]/.test(text);
const terms = [
  "_",
  "nil",
  "[]",
  "[x, _]",
  "1.5",
  "1u",
  "x",
  "x.f",
  "as(x, number)",
  "range(0, 2)",
  "count : Current(x)",
];

/** Mostly it puts one term for another, so that the text still parses and the later phases see it. */
const mutants = fc
  .tuple(
    policies(),
    fc.array(fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.nat(9))), { minLength: 1, maxLength: 3 }),
  )
  .map(([text, edits]) => {
    const tokens = text.match(token);
    const places = tokens.flatMap((each, at) => (isTerm(each) && tokens[at + 1] !== "(" ? at : []));
    for (const [where, what, how] of edits) {
      const at = places[where % places.length];
      if (how < 6) tokens[at] = tokens[places[what % places.length]];
      else if (how < 9) tokens[at] = terms[what % terms.length];
      else tokens[where % tokens.length] = "";
    }
    return tokens.join("");
  });

test(
  "any text gives a program that can be planned, or errors of its own",
  () => {
    const outcomes = new Set<string>();
    const property = fc.property(fc.oneof(mutants, mutants, mutants, sources), (text) => {
      const { program, diagnostics } = analyse(text, { readFile: () => "" });
      expect(diagnostics.map(formatDiagnostic).join("\n")).not.toMatch(/compiler_fault|undefined|\[object/);
      expect(diagnostics.some(({ severity }) => severity === "error")).toBe(program === undefined);
      if (program) planProgram(program);
      outcomes.add(program ? "accepted" : diagnostics[0].code);
    });
    fc.assert(property, runs(400));
    expect([...outcomes]).toEqual(expect.arrayContaining(["accepted", "type_mismatch", "variable_unbound"]));
  },
  timeout,
);
