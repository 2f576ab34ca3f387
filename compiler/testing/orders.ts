// Rules about the latest messages and about totals, with near misses.
import { aboutMessage, ancestor, nearMiss } from "./about.ts";
import type { Draft } from "./draft.ts";

/** `Event(id, key, amount)`, in the ancestry or anywhere. */
function events(draft: Draft): string {
  const { dice } = draft;
  const placed = dice.chance(0.8) && ancestor(draft, "id");
  return draft.define("Event", ["id", "word", "number"], (name) => {
    dice.several(1, dice.chance(0.25) ? 2 : 1, () => {
      const { conditions, key } = aboutMessage(draft, "id");
      const own = dice.chance(0.5) ? conditions : ["SentMessage(id, said)"];
      const values =
        own === conditions
          ? [key("word"), key("number")]
          : [
              "said.contents",
              dice.pick(["strlen(said.agent)", draft.dialect.failures ? "to_number(said.contents)" : "1"]),
            ];
      draft.rule(
        `${name}(id, ${values.join(", ")})`,
        dice.chance(0.9) ? placed : ancestor(draft, "id"),
        ...own,
      );
    });
  });
}

/** That `later` follows `id`, or nearly so. */
function follows({ dice }: Draft): string {
  return dice.pick([
    ...Array(4).fill("DependsOn(later, id)"),
    "ReachableFrom(id, later)",
    "Before(id, later)",
    "Before(id, later)",
    "Before(later, id)",
    "DependsOn(id, later)",
    "Edge(id, later)",
    "(DependsOn(later, id); later = id)",
  ]);
}

/** A relation that holds of a message which another has followed. Returns how to write its atom. */
function followed(draft: Draft, own: string): (id: string, key: string) => string {
  const { dice } = draft;
  const other = dice.chance(0.5) ? own : events(draft);
  const takesKey = dice.chance(0.3);
  const name = draft.define("Followed", takesKey ? ["id", "word"] : ["id"], (relation) => {
    dice.several(1, dice.chance(0.2) ? 2 : 1, () =>
      draft.rule(
        `${relation}(id${takesKey ? ", k" : ""})`,
        dice.pick([
          `${own}(id, k, _)`,
          `${own}(id, k, _)`,
          `${own}(id, _, _)`,
          `${own}(id, _, 1)`,
          "SentMessage(id, _)",
          false,
          false,
        ]),
        `${other}(later, ${takesKey || dice.chance(0.5) ? "k" : "_"}, _)`,
        follows(draft),
        dice.chance(0.1) && nearMiss(draft, dice.pick(["id", "later"])),
      ),
    );
  });
  return (id, key) => `${name}(${id}${takesKey ? `, ${key}` : ""})`;
}

const request = 'Actions(_, $CallTool(_, sent)), k = @json_get_str(sent, "k")';

function latest(draft: Draft): void {
  const { dice } = draft;
  const own = events(draft);
  const test = dice.oneOf(
    () => `!${followed(draft, own)("id", "k")}`,
    () => `!${followed(draft, own)("id", "k")}`,
    () => `!${followed(draft, own)("id", "k")}, ${dice.pick(["", "!"])}${followed(draft, own)("id", "k")}`,
    () =>
      `count : { ${own}(later, k, _), ${follows(draft).replace(/^\(.*/, "Before(id, later)")} } ${dice.pick(["= 0", "< 1", "> 0", "= 1", "<= 1"])}`,
  );
  const head = dice.pick([[], ["v"], ["k"], ["id"]] as const);
  const sorts = { v: "number", k: "word", id: "id" } as const;
  draft.define(
    "Latest",
    head.map((variable) => sorts[variable]),
    (name) =>
      draft.rule(
        `${name}(${head})`,
        dice.chance(0.4) && request,
        `${own}(id, k, v)`,
        test,
        dice.chance(0.3) && "v != 1",
        dice.chance(0.2) && ancestor(draft, "id"),
      ),
  );
}

function total(draft: Draft): void {
  const { dice } = draft;
  const own = events(draft);
  const keyed = dice.chance(0.5);
  const since = dice.chance(0.25);
  const narrowing = dice.oneOf<string | false>(
    () => false,
    () => false,
    () => `${dice.pick(["", "!"])}${followed(draft, own)("id", "k")}`,
    () => `!${followed(draft, own)("id", "k")}, ${dice.pick(["", "!"])}${followed(draft, own)("id", "k")}`,
    () => nearMiss(draft, "id"),
    () => "v > 0",
  );
  const bound =
    since &&
    dice.pick([
      "Before(mark, id)",
      "Before(id, mark)",
      "DependsOn(mark, id)",
      "DependsOn(id, mark)",
      "MessagePlace(id, p), p >= 2",
    ]);
  const row =
    dice.chance(0.75) || narrowing || bound
      ? `${own}(id, k, v)`
      : `${draft.define("Value", ["word", "number"], (name) => draft.rule(`${name}(k, v)`, `${own}(_, k, v)`))}(k, v)`;
  const byPlace = row.includes("id") && dice.chance(0.2);
  const body = [
    row,
    dice.chance(0.12) && row.includes("id") && "Current(now), DependsOn(now, id)",
    narrowing,
    bound,
    byPlace && "MessagePlace(id, place)",
  ]
    .filter(Boolean)
    .join(", ");
  const aggregate = byPlace
    ? dice.pick(["min place", "max place"])
    : dice.pick(["count", "count", "sum v", "sum v", "min v", "max v"]);
  const witnessed = !keyed && /^m/.test(aggregate) && dice.chance(0.4);
  draft.define("Total", witnessed ? ["number", "word"] : ["number"], (name) =>
    draft.rule(
      `${name}(n${witnessed ? ", k" : ""})`,
      keyed && request,
      since && "Current(mark)",
      `n = ${aggregate} : { ${body} }`,
    ),
  );
}

/** Some row's value against a given one. */
function extreme(draft: Draft): void {
  const { dice } = draft;
  const own = events(draft);
  const test = dice.pick(["v > n", "v <= n", "n < v", "v != n", "v > n, v < 3", "k >= to_string(n)"]);
  draft.define("Exceeds", [], (name) =>
    draft.rule(
      `${name}()`,
      'Actions(_, $CallTool(_, given)), n = @json_get_int(given, "n")',
      dice.chance(0.4) && request,
      `${own}(id, k, v)`,
      test,
    ),
  );
}

export const orderShapes = [extreme, latest, latest, latest, total, total, total];
