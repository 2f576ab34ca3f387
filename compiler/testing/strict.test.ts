import fc from "fast-check";
import { expect, test } from "vitest";
import { generate } from "../generate.ts";
import { analysed } from "./analysed.ts";
import { policies, policiesOfAlternatives } from "./programs.ts";
import { runs, timeout } from "./runs.ts";
import { typeErrorsIn } from "./type-check.ts";

test("the modules of generated policies pass a strict type check", { timeout }, () => {
  const modules = [
    ...fc.sample(policies(), runs(50)),
    ...fc.sample(policies({ strategies: true }), runs(50)),
    ...fc.sample(policiesOfAlternatives(), runs(50)),
    'IsAuthorized(i) :- Actions(i, _), Current(id), SentMessage(id, m), m.entity = "a", EdgeEntity(_, id, _).',
  ].map((source) => generate(analysed(source), "ts").code);
  expect(typeErrorsIn(modules)).toBe("");
});
