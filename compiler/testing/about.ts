// Conditions on messages, from which the generated shapes are made.
import type { Draft } from "./draft.ts";
import type { Sort } from "./vocabulary.ts";

/** Conditions on the one message `id`, and the scope that they bind. */
export function aboutMessage(
  draft: Draft,
  id: string,
): { conditions: string[]; key: (sort: Sort) => string } {
  const { dice, dialect } = draft;
  const { scope } = draft.body();
  const call = (): string => {
    const relation =
      dialect.portable || dice.chance(0.8) ? "ToolResult" : dice.pick(["ToolStarted", "ToolFailed"]);
    return `${relation}(${id}, ${dice.chance(0.7) ? scope.constant("tool") : "_"}, ${scope.bind("json", `${id}Args`)})`;
  };
  const sent = (): string =>
    dialect.portable
      ? `SentMessage(${id}, [${scope.bind("word", `${id}Text`)}, _, _, _, _, _])`
      : `SentMessage(${id}, ${scope.bind("message", `${id}Message`)})`;
  const conditions = dice.oneOf(
    () => [call()],
    () => [call()],
    () => [sent()],
    () => [sent(), call()],
    () => [sent(), `!ToolResult(${id}, ${scope.constant("tool")}, _)`],
    () => [`MessageMetadata(${id}, ${scope.bind("word", `${id}Note`)})`],
  );
  if (dice.chance(0.5)) {
    const sort = dice.pick<Sort>(["word", "number"]);
    conditions.push(`${scope.expression(sort)} ${dice.pick(["=", "!=", ">="])} ${scope.constant(sort)}`);
  }
  if (dice.chance(0.35)) conditions.push(nearMiss(draft, id));
  return { conditions, key: (sort) => scope.expression(sort) };
}

/** A condition that looks as if it spoke of one message, though most of these can change later. */
export function nearMiss({ dice, defined }: Draft, id: string): string {
  const marks = defined.filter(({ sorts }) => sorts.length === 1 && sorts[0] === "id");
  const atom = dice.pick([
    `Edge(${id}, _)`,
    `Edge(_, ${id})`,
    `Current(${id})`,
    `CurrentDepends(${id})`,
    `PolicyMetadata("mark", ${id}, _)`,
    `PolicyMetadata("set", "1", _)`,
    `EdgeEntity(_, ${id}, _)`,
    `IsTool(_, "send")`,
    `HasRole("1")`,
    ...marks.flatMap(({ name }) => [`${name}(${id})`, `${name}(${id})`]),
  ]);
  return dice.chance(0.6) ? `!${atom}` : atom;
}

export function ancestor(draft: Draft, id: string): string {
  const { dice, defined } = draft;
  const helpers = defined.filter(({ name }) => /^(Seen|Behind)/.test(name));
  if (helpers.length > 0 && dice.chance(0.6)) return `${dice.pick(helpers).name}(${id})`;
  return dice.chance(0.75) ? `CurrentDepends(${id})` : `(Current(${id}); CurrentDepends(${id}))`;
}

/** Now and then, a condition on one of these messages, which makes a closure a filtered one. */
export function filter(draft: Draft, probability: number, ...ids: readonly string[]): string | false {
  const { dice } = draft;
  const id = dice.pick(ids);
  if (!dice.chance(probability)) return false;
  return dice.chance(0.6) ? `!ToolResult(${id}, "write", _)` : nearMiss(draft, id);
}
