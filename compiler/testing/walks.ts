// Recursion along edges in every direction and arity, with its readers, and with near misses.
import { aboutMessage, ancestor, filter, nearMiss } from "./about.ts";
import type { Draft } from "./draft.ts";
import type { Sort } from "./vocabulary.ts";

/** A step from `s` to `d`, written out or named in a helper. */
function stepOf(draft: Draft): () => (string | false)[] {
  const { dice } = draft;
  const written = (): (string | false)[] => [
    dice.pick([
      ...Array(10).fill("Edge(s, d)"),
      "DependsOn(d, s)",
      "EdgeData(s, d, [1, _])",
      "EdgeData(s, d, [0, _])",
      'EdgeEntity(s, d, "1")',
      "Edge(s, via), Edge(via, d)",
    ]),
    dice.chance(0.6) && `!ToolResult(${dice.pick(["s", "d"])}, "write", _)`,
    dice.chance(0.12) && aboutMessage(draft, dice.pick(["s", "d"])).conditions.join(", "),
    dice.chance(0.12) && ancestor(draft, dice.pick(["s", "d"])),
    dice.chance(0.08) && "SentMessage(s, from), SentMessage(d, to), from.agent = to.agent",
    filter(draft, 0.1, "s", "d"),
  ];
  if (dice.chance(0.7)) return written;
  const name = draft.define("Step", ["id", "id"], (step) =>
    dice.several(1, 2, () => draft.rule(`${step}(s, d)`, ...written())),
  );
  return () => [`${name}(s, d)`];
}

/** Where a reader stands: mostly at the check. */
function standing(draft: Draft, id: string): string {
  return draft.dice.pick([
    `Current(${id})`,
    `Current(${id})`,
    ancestor(draft, id),
    aboutMessage(draft, id).conditions.join(", "),
  ]);
}

/** One or two relations, with a label or a counter or neither. */
function automaton(draft: Draft): void {
  const { dice, dialect } = draft;
  const forward = dice.chance(0.6);
  const value = dice.pick<Sort | undefined>([undefined, undefined, "word", "word", "number"]);
  const values = value ? [value] : [];
  const step = stepOf(draft);
  const cleared =
    value === "word" &&
    draft.define("Cleared", ["id", "word"], (name) => {
      const { conditions, key } = aboutMessage(draft, "id");
      draft.rule(`${name}(id, ${key("word")})`, ...conditions);
    });
  const states = dice.several(
    1,
    dice.chance(0.3) ? 2 : 1,
    () => draft.declare("Walk", ["id", ...values]).name,
  );
  const row = (state: string, id: string, term: string): string =>
    `${state}(${[id, ...values.map(() => term)].join(", ")})`;
  dice.several(1, 2, () => {
    const { conditions, key } = aboutMessage(draft, "m");
    const own = forward || dice.chance(0.2);
    const start = own
      ? [...conditions, dice.chance(0.3) && ancestor(draft, "m")]
      : [dice.pick(["Current(m)", "Current(c), Edge(m, c)", 'PolicyMetadata("mark", m, _)'])];
    const asked = value === "word" && dice.chance(0.25);
    const term = asked
      ? '@json_get_str(asked, "k")'
      : value === "number"
        ? dice.pick(["0", "1"])
        : own
          ? key("word")
          : '"1"';
    draft.rule(row(states[0] as string, "m", term), ...start, asked && "Actions(_, $CallTool(_, asked))");
  });
  const [from, to] = forward ? ["s", "d"] : ["d", "s"];
  for (const [place, state] of [...states, ...(dice.chance(0.3) ? states : [])].entries()) {
    const next = states[(place + 1) % states.length] as string;
    if (states.length > 1 && dice.chance(0.3)) {
      draft.rule(row(next, "m", "v"), row(state, "m", "v"), filter(draft, 0.7, "m"));
      continue;
    }
    const [term, test] =
      value === "number"
        ? dice.pick([
            ["v + 1", "v < 2"],
            ["v + 1", "v < 2"],
            ["v", "v != 1"],
            [dialect.failures ? "2 / v" : "1", ""],
          ])
        : dice.pick([
            ["v", ""],
            ["v", cleared ? `!${cleared}(${dice.pick(["s", "d"])}, v)` : ""],
            ["v", cleared ? "SentMessage(d, said), v != said.contents" : ""],
            [cleared ? "substr(v, 0, 1)" : "v", ""],
          ]);
    draft.rule(
      row(next, to as string, term as string),
      row(state, from as string, "v"),
      ...step(),
      test || false,
    );
  }
  dice.several(1, 2, () => {
    const negated = dice.chance(0.25);
    const keyed = value && (negated || dice.chance(0.4));
    draft.define("Reached", keyed ? [] : values, (name) => {
      const key = value === "word" ? '@json_get_str(sent, "k")' : "1";
      const placed = forward ? standing(draft, "id") : aboutMessage(draft, "id").conditions.join(", ");
      const atom = `${negated ? "!" : ""}${row(dice.pick(states), "id", keyed ? key : "v")}`;
      draft.rule(
        `${name}(${value && !keyed ? "v" : ""})`,
        placed,
        value === "word" && !keyed && dice.chance(0.4) && dice.pick(['v != "1"', "strlen(v) > 0"]),
        atom,
        keyed === true && value === "word" && "Actions(_, $CallTool(_, sent))",
      );
    });
  });
}

/** A relation between the two ends of a path. */
function paths(draft: Draft): void {
  const { dice } = draft;
  const step = stepOf(draft);
  const path = draft.define("Route", ["id", "id"], (name) => {
    dice.several(1, dice.chance(0.2) ? 2 : 1, () =>
      dice.chance(0.85)
        ? draft.rule(`${name}(s, d)`, ...step())
        : draft.rule(`${name}(s, s)`, ...aboutMessage(draft, "s").conditions),
    );
    dice.several(1, dice.chance(0.3) ? 2 : 1, () =>
      dice.oneOf(
        () => draft.rule(`${name}(x, d)`, `${name}(x, s)`, ...step(), filter(draft, 0.1, "x")),
        () => draft.rule(`${name}(s, z)`, `${name}(d, z)`, ...step(), filter(draft, 0.1, "z")),
        () =>
          draft.rule(
            `${name}(x, z)`,
            `${name}(x, y)`,
            `${name}(y, z)`,
            filter(draft, 0.4, "y", "y", "x", "z"),
          ),
      ),
    );
  });
  const sorts = dice.several(0, 1, (): Sort => dice.pick(["word", "id"]));
  draft.define("From", sorts, (name) => {
    const { conditions, key } = aboutMessage(draft, "x");
    const head = sorts.map((sort) => (sort === "id" ? "x" : key(sort)));
    const atom = `${dice.chance(0.2) ? "!" : ""}${path}(x, z)`;
    draft.rule(
      `${name}(${head})`,
      standing(draft, "z"),
      ...conditions,
      atom,
      dice.chance(0.3) && ancestor(draft, "x"),
    );
  });
}

/** What a message's own past holds, with no recursion. */
function past(draft: Draft): void {
  const { dice } = draft;
  const [first, second] = [aboutMessage(draft, "s"), aboutMessage(draft, "d")];
  const keyed = dice.chance(0.4);
  const name = draft.define("Past", keyed ? ["id", "word"] : ["id"], (own) => {
    const link = dice.pick(["Edge(s, d)", "DependsOn(d, s)", "DependsOn(d, s)", "EdgeData(s, d, [1, _])"]);
    draft.rule(
      `${own}(d${keyed ? `, ${first.key("word")}` : ""})`,
      ...first.conditions,
      link,
      dice.chance(0.2) && nearMiss(draft, "d"),
    );
  });
  draft.define("Preceded", [], (own) => {
    const atom = `${dice.chance(0.5) ? "!" : ""}${name}(d${keyed ? `, ${second.key("word")}` : ""})`;
    draft.rule(`${own}()`, ancestor(draft, "d"), ...second.conditions, atom);
  });
}

export const walkShapes = [automaton, automaton, automaton, paths, paths, past];
