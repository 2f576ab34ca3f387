import fc from "fast-check";
import { expect, test } from "vitest";
import { analysed } from "../../compiler/testing/analysed.ts";
import { compareDecisions } from "../../compiler/testing/compare.ts";
import { check, header, result } from "../../compiler/testing/events.ts";
import { addExactly, rounded } from "./exact-sum.ts";

const sum = (values) => rounded(values.reduce(addExactly, 0));
const floats = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.nat(1000).map((cents) => cents / 100),
);

test("two values add up as the machine adds them, which rounds once", () => {
  fc.assert(
    fc.property(floats, floats, (a, b) => sum([a, b]) === a + b),
    { seed: 1, numRuns: 2000 },
  );
});

test("neither the order nor values that cancel change a sum", () => {
  const property = fc.property(fc.array(floats), fc.array(floats), (values, passing) => {
    const mixed = [...passing, ...values.toReversed(), ...passing.map((value) => -value)];
    return sum(mixed) === sum(values);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(sum([1, 2 ** -53, 2 ** -200])).toBe(1 + 2 ** -52);
});

test("both evaluators find that 0.1, 0.2 and 0.3 do not pass 0.6", async () => {
  const program = analysed(`
    IsAuthorized(i) :- Actions(i, _).
    Unauthorized(i) :- Actions(i, _), sum v : { CurrentDepends(id), ToolResult(id, _, a), v = @json_get_float(a, "v") } > 0.6.`);
  const paid = [0.1, 0.2, 0.3, 1e-15, 0].map((v, place) =>
    result(`m${place + 1}`, "pay", { v }, ...(place > 0 ? [`m${place}`] : [])),
  );
  const decisions = await compareDecisions(program, [
    header,
    ...paid,
    check("send", {}, "m4"),
    check("send", {}, "m5"),
  ]);
  expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "deny"]);
});
