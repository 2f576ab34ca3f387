import fc from "fast-check";
import { expect, test } from "vitest";
import { formatProblem, problemOf } from "../../../frame/output.ts";
import { linesOfFile } from "../../sessions/json-lines.ts";
import { Bytes } from "./bytes.ts";
import { StoredList, valuesIn } from "./values.ts";

function whole(value) {
  if (value instanceof StoredList) return Array.from(value.items(), (item) => whole(item.read()));
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, whole(member)]));
}

/** Reads in chunks of `size` bytes, so that every token is cut somewhere. */
function read(text, size = 3) {
  const bytes = Bytes.scratch();
  bytes.append(Buffer.from(text));
  bytes.chunks = function* (start = 0, end = bytes.size) {
    for (let at = start; at < end; at += size) yield bytes.read(at, Math.min(at + size, end));
  };
  try {
    return whole(valuesIn(bytes, "f"));
  } finally {
    bytes.close();
  }
}

const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},: \n\ré😀\uFEFF\u2028a') });
const message = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.dictionary(text, text));

test("a document gives what JSON.parse gives, wherever its chunks end", () => {
  const document = fc.record({ before: message, messages: fc.array(message), after: message });
  fc.assert(
    fc.property(
      document,
      fc.integer({ min: 1, max: 9 }),
      fc.constantFrom("\n", "\r\n", "\r"),
      (value, size, ending) => {
        const json = JSON.stringify(value, undefined, "\t").replaceAll("\n", ending);
        expect(read(`\uFEFF${json}${json}`, size)).toEqual([JSON.parse(json), JSON.parse(json)]);
      },
    ),
    { seed: 1 },
  );
});

test("a damaged document is refused exactly when JSON.parse refuses it", () => {
  const json = JSON.stringify({ a: 1, messages: [{ b: "x" }, [2], "y", null], input: {} }, undefined, 1);
  const outcome = (parse) => {
    try {
      return parse();
    } catch {
      return "refused";
    }
  };
  for (let at = 2; at < json.length; at++) {
    for (const put of ["", ",", ":", '"', "]", "}", "x"]) {
      const damaged = json.slice(0, at) + put + json.slice(at + 1);
      expect(
        outcome(() => read(damaged, 64)),
        damaged,
      ).toEqual(outcome(() => [JSON.parse(damaged)]));
    }
  }
});

test.each([
  ['[\n  {"a": 1}\n  {"a": 2}\n]', "f:3:3: error: not valid JSON: `,` is missing before this"],
  ['[\n  {"a": 1},\n]', "f:2:11: error: not valid JSON: remove the `,` before `]`"],
  ['[\n  {"a": 1},\n  {"a": nope}\n]', "f:3:9: error: not valid JSON: invalid symbol at `nope`"],
  ['[\n  {"a": 1},\n  {"a": "cut', "f:3:9: error: not valid JSON: it ends before the value is complete"],
  ['[\n  {"a": 1}', "f:2:3: error: not valid JSON: it ends before the `[` of line 1 is closed"],
  ['{"a": 1}\n\n{"a": }\n', "f:3:7: error: not valid JSON: value expected at `}`"],
])("%j has a located error", (damaged, expected) => {
  let problem = "";
  try {
    read(damaged);
  } catch (error) {
    problem = formatProblem(problemOf(error));
  }
  expect(problem).toBe(expected);
});

test("lines end in LF, CRLF or CR, wherever the chunks end", () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "\r", "\n"), minLength: 1 }), {
    minLength: 1,
  });
  fc.assert(
    fc.property(pieces, (chunks) => {
      const lines = [
        ...linesOfFile(
          chunks.map((chunk) => Buffer.from(chunk)),
          "f",
        ),
      ].map(({ bytes }) => String(bytes));
      expect(lines).toEqual(chunks.join("").split(/(?<=\n|\r(?!\n))/));
    }),
    { seed: 1 },
  );
});
