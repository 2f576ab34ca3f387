const reserved: ReadonlySet<string> = new Set(
  [
    "as autoinc band bnot bor brie bshl bshr bshru btree btree_delete bxor cat contains count debug_delta eqrel",
    "false inline input land lnot lor lxor magic match max mean min nil no_inline no_magic ord output overridable",
    "printsize range recursive_iteration_cnt stateful strlen substr sum to_float to_number to_string to_unsigned",
    // Soufflé runs the C preprocessor first, which may define the last three.
    "true linux unix RAM_DOMAIN_SIZE",
  ].flatMap((line) => line.split(" ")),
);

/** Gives each thing a name of its own that Soufflé does not reserve. */
export class Names<Thing extends { readonly name: string }> {
  readonly #given = new Map<Thing, string>();
  readonly #taken = new Set<string>();

  of(thing: Thing): string {
    const given = this.#given.get(thing);
    if (given !== undefined) return given;
    const base = thing.name.replace(/^__/, "x__");
    let name = base;
    for (let number = 2; reserved.has(name) || this.#taken.has(name); number++) name = `${base}${number}`;
    this.#given.set(thing, name);
    this.#taken.add(name);
    return name;
  }
}

/** The names that a whole program shares. */
export type ProgramNames = Readonly<
  Record<"relations" | "types" | "branches" | "functors", Names<{ readonly name: string }>>
>;
