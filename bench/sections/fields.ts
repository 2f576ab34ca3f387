// One rule with fields, and with the JSON functors that they replace.
import { writeFileSync } from "node:fs";
import { generate } from "../../compiler/generate.ts";
import { median } from "../measure/statistics.ts";
import { builtRuntime, moduleOf } from "../places.ts";
import { programOf } from "../programs.ts";
import { duration } from "../report/format.ts";
import type { Outcome } from "../section.ts";
import { microsecondsOf } from "./compile.ts";

const conditions = {
  functors: `@json_get_str(args, "currency") = "EUR", @json_get_str_path(args, "payee.country") != "XX",
    @json_get_float(args, "amount") + @json_get_float(args, "items[0].price") > 900`,
  fields: `args.currency = "EUR", args.payee.country != "XX", args.amount + args.items[0].price > 900`,
};
const [rounds, checks] = [15, 20_000];

/** Gives a function that times one round, in microseconds a check. */
async function roundOf(spelling: keyof typeof conditions): Promise<() => number> {
  const source = `IsAuthorized(idx) :- Actions(idx, _).
Unauthorized(idx) :- Actions(idx, $CallTool("pay", args)), ${conditions[spelling]}.`;
  const module = moduleOf(`with-${spelling}`);
  writeFileSync(module, generate(programOf(spelling, source), "js").code);
  const { createSession }: typeof import("../../runtime/index.ts") = await import(builtRuntime.href);
  const session = createSession((await import(module.href)).default);
  const actions = Array.from({ length: checks }, (_, at) => ({
    tool: "pay",
    args: JSON.stringify({
      currency: "EUR",
      payee: { country: "DE" },
      amount: at % 1000,
      items: [{ price: 0.5 }],
    }),
  }));
  return () =>
    microsecondsOf(() => {
      const allowed = actions.filter((action) => session.check(action, []).verdict === "allow").length;
      if (allowed !== 0.9 * checks) throw new Error(`the rule with ${spelling} allowed ${allowed} calls`);
    }) / checks;
}

export async function fields(): Promise<Outcome> {
  const [withFunctors, withFields] = [await roundOf("functors"), await roundOf("fields")];
  const times = Array.from({ length: rounds }, () => [withFunctors(), withFields()] as const);
  const ratio = median(times.map(([functors, fields]) => fields / functors));
  return {
    table: [
      ["A check that reads four values", "Time"],
      ["With `@json_get_…`", duration(median(times.map(([time]) => time)))],
      ["With fields", duration(median(times.map(([, time]) => time)))],
      [`Fields against functors, the median of ${rounds} alternating rounds`, `${ratio.toFixed(2)}×`],
    ],
    findings: [
      { measure: "Fields against the JSON functors", value: ratio, unit: "×", bound: { atMost: 1.1 } },
    ],
  };
}
