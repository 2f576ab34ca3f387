import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import type { Type } from "../core/program.ts";
import { analysed } from "../testing/analysed.ts";
import { checksAmong } from "./check-facts.ts";
import { Interpreter } from "./interpreter.ts";
import type { Cell } from "./values.ts";

const namesIn = (...folder: string[]) =>
  hasConformance ? readdirSync(join(conformanceFolder, ...folder)) : [];
const read = (...path: string[]) => readFileSync(join(conformanceFolder, ...path), "utf8");
const linesOf = (text: string) => text.split("\n").filter((line) => line !== "");

function show(cell: Cell, type: Type): string {
  if (typeof type === "string" || !Array.isArray(cell)) return cell === null ? "nil" : String(cell);
  if (type.kind === "record")
    return `[${type.fields.map((field, at) => show(cell[at], field.type)).join(", ")}]`;
  const fields = type.branches.find(({ name }) => name === cell[0])?.fields ?? [];
  const parts = fields.map((field, at) => show(cell[at + 1], field.type));
  return parts.length > 0 ? `$${cell[0]}(${parts.join(", ")})` : `$${cell[0]}`;
}

describe.skipIf(!hasConformance)("the interpreter on the conformance cases", () => {
  test("has cases", () => expect(namesIn("policies").length).toBeGreaterThan(0));

  test.each(namesIn("policies"))("decides as the sessions of %s expect", (name) => {
    const interpreter = new Interpreter(analysed(read("policies", name, "policy.dl")));
    for (const file of namesIn("policies", name).filter((file) => file.endsWith(".jsonl"))) {
      const events = linesOf(read("policies", name, file)).map((line) => JSON.parse(line));
      for (const { event, index, checkFacts } of checksAmong(events)) {
        const decided = interpreter
          .decide(interpreter.modelOf(checkFacts))
          .map(({ verdict, reasons, transforms }) => {
            const listed = reasons.filter(({ kind }) => kind === "block" || kind === "ask");
            return {
              verdict,
              reasons: [...new Set(listed.map(({ message }) => message))].sort(),
              transforms,
            };
          });
        const expected = [event.expect ?? []]
          .flat()
          .map((expectation) =>
            typeof expectation === "string"
              ? { verdict: expectation }
              : { ...expectation, ...(expectation.reasons && { reasons: expectation.reasons.toSorted() }) },
          );
        expect(decided, `${file}:${index + 1}`).toMatchObject(expected);
      }
    }
  });

  test.each(namesIn("datalog").filter((name) => name.endsWith(".dl")))("gives the rows of %s", (name) => {
    const program = analysed(read("datalog", name), { prelude: false });
    const model = new Interpreter(program).modelOf();
    const rows = program.outputs.flatMap((relation) =>
      model
        .all(relation)
        .filter(({ doubt }) => !doubt)
        .map(({ cells }) => {
          const columns = relation.columns.map(({ type }, at) => show(cells[at], type));
          return [relation.name, ...(columns.length > 0 ? columns : ["()"])].join("\t");
        }),
    );
    expect(linesOf(rows.join("\n")).sort()).toEqual(
      linesOf(read("datalog", name.replace(/dl$/, "expected"))).sort(),
    );
  });
});
