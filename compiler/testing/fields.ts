// Generated rules that read fields, with the untidy arguments that they meet.
import { ruleText } from "./body.ts";
import type { Dice } from "./dice.ts";
import type { Draft } from "./draft.ts";

/** Further arguments for a call: lists, single values in their place, quoted numbers and gaps. */
export function untidyArguments(dice: Dice): Record<string, unknown> {
  const value = (): unknown => dice.pick([0, 1, 1, 2, "1", "2", 1.5, "a", true, null]);
  const item = (): unknown => (dice.chance(0.9) ? { p: value() } : {});
  return {
    ...(dice.chance(0.8) && { to: dice.chance(0.3) ? value() : dice.several(0, 3, value) }),
    ...(dice.chance(0.7) && { items: dice.several(0, 3, item) }),
  };
}

/** Conditions that bind `x` from the JSON text `json`, as a symbol or, with `numeric`, as a number. */
function reading(dice: Dice, json: string, x: string, numeric: boolean): string[] {
  const plain = `${json}${dice.pick([".n", ".k", '["n"]', ".to[0]", ".items[0].p"])}`;
  const each = `${json}${dice.pick([".to[_]", ".items[_].p", `.to[i${x}]`, `.items[i${x}].p`])}`;
  const field = dice.pick([plain, each]);
  const guard = !field.includes("_") && dice.chance(0.5) ? [`has(${field})`] : [];
  if (!numeric) {
    const listed = dice.pick([`@each_value(${json}, "items.p")`, `@each_match("[12]", ${json})`]);
    return dice.chance(0.2) ? [`${x} = ${listed}`] : [...guard, `${x} = ${field}`];
  }
  return dice.oneOf(
    () => [...guard, `${x} = @decimal(${field}, 0)`],
    () => [...guard, `${x} = as(${field}, number)`],
    () => [`${x} = count : { _each${x} = ${each} }`],
    () => [`${x} = ${dice.pick(["sum", "max", "min"])} v${x} : { v${x} = @decimal(${each}, 1) }`],
  );
}

/** A denial that joins a field of the action with one of an earlier call, and shows the value. */
export function addFieldDenial(draft: Draft): void {
  const { dice, statements } = draft;
  const numeric = dice.chance(0.4);
  const seen = `Field${statements.length}`;
  const source = dice.pick([
    "ToolResult(id, _, args)",
    'ToolResult(id, "read", args)',
    "ToolStarted(id, _, args)",
  ]);
  statements.push(`.decl ${seen}(id: symbol, x: ${numeric ? "number" : "symbol"})`);
  draft.rule(`${seen}(id, x)`, source, ...reading(dice, "args", "x", numeric));
  const earlier = dice.oneOf(
    () => [`${seen}(id, x)`, "CurrentDepends(id)"],
    () => [`!${seen}(_, x)`],
    () => [`${seen}(id, x)`, `${seen}(later, _)`, "Before(id, later)"],
    () => [`1 < count : { ${seen}(id, x), CurrentDepends(id) }`],
    () => [`${seen}(_, x)`, `args.n ${dice.pick(["<", ">="])} 1.5`],
    () => [`${seen}(_, x)`, "Now(now)", 'now > @time("2030-01-01")'],
    () => [`${seen}(_, x)`, "!has(args.to)", 'ActionMetadata(idx, "risk", "1", _)'],
  );
  const conditions = [
    'Actions(idx, $CallTool("send", args))',
    ...reading(dice, "args", "x", numeric),
    ...earlier,
  ];
  const annotations = [
    dice.chance(0.7) ? "// @ask\n" : "",
    dice.chance(0.15) ? "// @requires: risk\n" : "",
    `// @deny_message: ${seen} {x} {args.to}\n`,
  ];
  statements.push(annotations.join("") + ruleText("Unauthorized(idx)", dice.shuffle(conditions)));
}
