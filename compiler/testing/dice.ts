import fc from "fast-check";

/** Choices drawn from a fast-check stream, for generators that are easier to write as plain code. */
export class Dice {
  readonly #rolls: Iterator<number>;

  constructor(rolls: Iterator<number>) {
    this.#rolls = rolls;
  }

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + (this.#rolls.next().value % (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.between(0, 999) < probability * 1000;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  /** Runs one of the choices. `false` stands for a choice that does not apply. */
  oneOf<Item>(...choices: readonly (false | (() => Item))[]): Item {
    return this.pick(choices.filter((choice) => choice !== false))();
  }

  several<Item>(least: number, most: number, make: (at: number) => Item): Item[] {
    return Array.from({ length: this.between(least, most) }, (_, at) => make(at));
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.between(0, rest.length - 1), 1));
  }
}

/** These do not shrink: minimise.ts does that by whole rules, conditions and events. */
export function rolled<Item>(make: (dice: Dice) => Item): fc.Arbitrary<Item> {
  return fc.infiniteStream(fc.noBias(fc.nat())).map((rolls) => make(new Dice(rolls)));
}
