// The shapes of rule that the planner rewrites, each with its near misses.
import { aboutMessage, ancestor, filter, nearMiss } from "./about.ts";
import type { Draft } from "./draft.ts";
import type { Sort } from "./vocabulary.ts";

function view(draft: Draft): void {
  const keys = draft.dice.several(0, 2, () => draft.dice.pick<Sort>(["word", "number", "pair"]));
  draft.define("View", ["id", ...keys], (name) => {
    draft.dice.several(1, 2, () => {
      const { conditions, key } = aboutMessage(draft, "id");
      draft.rule(`${name}(${["id", ...keys.map(key)].join(", ")})`, ...conditions);
    });
  });
}

/** With no key it is a one-bit flow. */
function probe(draft: Draft): void {
  const keys = draft.dice.several(0, 2, () => draft.dice.pick<Sort>(["word", "number"]));
  draft.define("Probe", keys, (name) => {
    const { conditions, key } = aboutMessage(draft, "id");
    const placed = draft.dice.chance(0.85) ? ancestor(draft, "id") : "!CurrentDepends(id)";
    draft.rule(`${name}(${keys.map(key).join(", ")})`, placed, ...conditions);
  });
}

function seen(draft: Draft): void {
  draft.define("Seen", ["id"], (name) => {
    draft.rule(`${name}(id)`, "Current(id)", draft.dice.chance(0.15) && nearMiss(draft, "id"));
    draft.rule(`${name}(id)`, "CurrentDepends(id)", draft.dice.chance(0.15) && nearMiss(draft, "id"));
  });
}

function closure(draft: Draft): void {
  const { dice } = draft;
  draft.define("Path", ["id", "id"], (name) => {
    const flipped = dice.chance(0.5);
    const path = (from: string, to: string): string =>
      flipped ? `${name}(${to}, ${from})` : `${name}(${from}, ${to})`;
    const base = dice.pick([
      ...Array(8).fill("Edge(x, z)"),
      "Edge(z, x)",
      "EdgeData(x, z, [1, _])",
      "Current(x), z = x",
    ]);
    draft.rule(path("x", "z"), base, filter(draft, 0.4, "x", "z"));
    dice.several(1, dice.chance(0.15) ? 2 : 1, () => {
      const step = dice.pick([
        ...Array(3).fill([path("x", "y"), "Edge(y, z)"]),
        ...Array(3).fill(["Edge(x, y)", path("y", "z")]),
        ...Array(2).fill([path("x", "y"), path("y", "z")]),
        [path("x", "y"), "Edge(z, y)"],
        [path("y", "x"), "Edge(y, z)"],
      ]);
      draft.rule(path("x", "z"), ...step, filter(draft, 0.25, "x", "y", "z"));
    });
  });
}

/** The policy's own `CurrentDepends`. */
function behind(draft: Draft): void {
  draft.define("Behind", ["id"], (name) => {
    const base = draft.dice.oneOf(
      () => ["Current(x)"],
      () => ["Current(y)", "Edge(x, y)"],
      () => ["Current(y)", "Edge(x, y)", filter(draft, 1, "x", "y")],
      () => aboutMessage(draft, "x").conditions,
    );
    draft.rule(`${name}(x)`, ...base);
    draft.rule(`${name}(x)`, `${name}(y)`, "Edge(x, y)", filter(draft, 0.25, "x", "y"));
  });
}

function flow(draft: Draft): void {
  const { dice, dialect } = draft;
  const keys = dice.several(0, 1, (): Sort => "number");
  const row = (name: string, id: string, key: string): string =>
    `${name}(${[id, ...keys.map(() => key)].join(", ")})`;
  const name = draft.define("Flow", ["id", ...keys], (name) => {
    dice.several(1, 2, () => {
      const { conditions, key } = aboutMessage(draft, "id");
      draft.rule(row(name, "id", key("number")), ...conditions);
    });
    dice.several(1, dice.chance(0.25) ? 2 : 1, () => {
      const edge = dice.pick([
        ...Array(6).fill("Edge(s, d)"),
        "EdgeData(s, d, [1, _])",
        "Edge(s, m), Edge(m, d)",
      ]);
      const next = dice.pick(["n", "n", "n", "(n + 1) % 3", dialect.failures ? "2 / n" : "n"]);
      const own = dice.chance(0.25) ? aboutMessage(draft, "d").conditions : [];
      const kept = keys.length > 0 && dice.chance(0.15) && "n != 1";
      draft.rule(
        row(name, "d", next),
        row(name, "s", "n"),
        edge,
        filter(draft, 0.5, "d", "d", "s"),
        kept,
        ...own,
      );
    });
  });
  draft.define("Carried", keys, (carried) => {
    draft.rule(`${carried}(${keys.map(() => "n")})`, "Current(id)", row(name, "id", "n"));
  });
}

/** Two messages, one behind the other: the latest read, or a scan after an edit. */
function between(draft: Draft): void {
  const { dice, dialect, defined } = draft;
  const paths = defined.filter(({ name }) => name.startsWith("Path")).map(({ name }) => name);
  const link = dice.pick([
    "ReachableFrom",
    "Edge",
    ...(dialect.portable ? [] : ["DependsOn"]),
    ...paths,
    ...paths,
  ]);
  draft.define("After", ["id"], (name) => {
    const [first, second] = [aboutMessage(draft, "x"), aboutMessage(draft, "y")];
    const joined = dice.chance(0.4) && `${first.key("word")} = ${second.key("word")}`;
    const linked = `${dice.chance(0.2) ? "!" : ""}${link}(x, y)`;
    const placed = dice.chance(0.5) && ancestor(draft, dice.pick(["x", "y"]));
    draft.rule(
      `${name}(${dice.pick(["x", "y"])})`,
      ...first.conditions,
      ...second.conditions,
      linked,
      joined,
      placed,
    );
  });
}

/** A helper that picks calls by tool, as `Payment(idx, amount)` does. */
function request(draft: Draft): void {
  draft.define("Call", ["index", "word"], (name) => {
    draft.dice.several(1, 2, () => {
      const { scope } = draft.body();
      const atom = `Actions(idx, $CallTool(${scope.constant("tool")}, ${scope.bind("json")}))`;
      draft.rule(`${name}(idx, ${scope.expression("word")})`, atom);
    });
  });
}

export const shapes = [
  view,
  view,
  probe,
  probe,
  probe,
  seen,
  closure,
  closure,
  behind,
  flow,
  flow,
  between,
  request,
];
