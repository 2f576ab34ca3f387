// Names from which a reader can tell a function's file, relation and way of being called.
import type { Predicate } from "../analysis/clause.ts";
import { groupBy } from "../core/group-by.ts";
import type { SourceRule } from "../core/program.ts";
import type { Plan, Procedure } from "../plan/plan.ts";
import { word } from "./code.ts";

/** The compiler names what it makes for a rule, such as `count_line7`, after the rule's line. */
const madeForRule = /_line\d+/;

export class Titles {
  private readonly files: ReadonlyMap<string, string>;
  private readonly lowered: ReadonlySet<string>;
  private readonly procedures: ReadonlyMap<Predicate, readonly Procedure[]>;

  constructor({ program, procedures }: Plan) {
    this.files = shortNamesOf([...new Set(program.rules.map(({ source }) => source.file))]);
    this.lowered = new Set(
      program.relations.filter(({ origin }) => origin === "lowering").map(({ name }) => name),
    );
    this.procedures = groupBy([...procedures], ({ predicate }) => predicate);
  }

  fileOf({ file }: SourceRule): string {
    return this.files.get(file) ?? word(file);
  }

  /** A relation's name is its own in the whole policy. A line is not, so it comes with its file. */
  of(predicate: Predicate): string {
    const source = predicate.clauses[0]?.sources[0];
    if (source && predicate.strategy.kind === "view") return this.atLine(predicate, source);
    return source && madeForRule.test(predicate.name) ? this.inRule(predicate, source) : predicate.name;
  }

  /** Whether lowering made it for one condition of a rule. */
  isLowered({ name }: Predicate): boolean {
    return this.lowered.has(name);
  }

  inRule(predicate: Predicate, source: SourceRule): string {
    const name = this.isLowered(predicate)
      ? `${predicate.name.replace(/_\d+$/, "")}_line${source.span.line}`
      : predicate.name;
    return `${this.fileOf(source)}_${name}`;
  }

  /** For one of several rules of the predicate. */
  atLine(predicate: Predicate, source: SourceRule): string {
    const title = this.inRule(predicate, source);
    const line = `_line${source.span.line}`;
    return title.endsWith(line) ? title : title + line;
  }

  keyed(predicate: Predicate, keys: readonly number[]): string {
    return this.of(predicate) + listOf("by", predicate, keys);
  }

  /** What tells the procedure from the others of its predicate, if there are any. */
  wayOf({ predicate, bound, outputs }: Procedure): string {
    const all = this.procedures.get(predicate) ?? [];
    const alike = all.filter((other) => `${other.bound}` === `${bound}`);
    const keys = alike.length < all.length ? listOf("by", predicate, bound) : "";
    return alike.length > 1 ? keys + (listOf("giving", predicate, outputs) || "_holds") : keys;
  }
}

function listOf(preposition: string, { columns }: Predicate, listed: readonly number[]): string {
  return listed.length === 0
    ? ""
    : `_${preposition}_${listed.map((column) => columns[column]?.name).join("_")}`;
}

/** Each file's base name, with as many of its folders as it takes to tell it from the others. */
function shortNamesOf(files: readonly string[]): Map<string, string> {
  const ending = (file: string, count: number): string =>
    word(file.replace(/\.dl$/, "").split("/").slice(-count).join("_"));
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const file of files) {
    const isShared = (count: number): boolean =>
      files.some((other) => other !== file && ending(other, count) === ending(file, count));
    let count = 1;
    while (count < file.split("/").length && isShared(count)) count++;
    // Such as `a-b.dl` beside `a_b.dl`.
    const name = taken.has(ending(file, count))
      ? `${ending(file, count)}${names.size + 1}`
      : ending(file, count);
    names.set(file, name);
    taken.add(name);
  }
  return names;
}
