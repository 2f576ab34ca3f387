import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { instantiate } from "../compiler/load.ts";
import { analysed } from "../compiler/testing/analysed.ts";
import { createSession } from "../runtime/index.ts";
import { conformanceFolder, hasConformance } from "../testing/paths.ts";
import { builtinFunctors } from "./catalogue.ts";

/** Arguments come with the action and the result leaves as a transform, so the compiler can settle nothing. */
function ruleFor({ name, parameters, result }) {
  const facts = parameters.map((_, place) => `ActionMetadata(idx, "${place}", a${place}, _)`);
  const args = parameters.map((type, place) => (type === "symbol" ? `a${place}` : `to_unsigned(a${place})`));
  const call = `@${name}(${args.join(", ")})`;
  return `ApplyTransform(idx, cat("=", ${result === "symbol" ? call : `to_string(${call})`})) :-
    Actions(idx, $CallTool("${name}", _)), ${facts.join(", ")}.`;
}

test.skipIf(!hasConformance)("every functor case gets its result from generated code", async () => {
  const rules = [...builtinFunctors.values()].map(ruleFor).join("\n");
  const session = createSession(
    await instantiate(analysed(`IsAuthorized(idx) :- Actions(idx, _).\n${rules}`)),
  );
  const cases = readFileSync(join(conformanceFolder, "functors.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(cases.length).toBeGreaterThan(300);

  for (const { functor, args, result } of cases) {
    const metadata = args.map((arg, place) => [String(place), String(arg)]);
    const { transforms, reasons } = session.check({ tool: functor, metadata }, []);
    expect
      .soft({ transforms, reasons }, `@${functor} of ${JSON.stringify(args)}`)
      .toEqual({ transforms: [`=${result}`], reasons: [] });
  }
});
