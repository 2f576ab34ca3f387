// Expands what can be known of a word: its braces, and the variables that the text itself sets.
import type { Budget } from "../../../../stdlib/shell/budget.ts";
import type { ShellWord } from "../../../../stdlib/shell/model.ts";
import type { Place } from "../toolset.ts";

const reference =
  /\$(?:(\w+)|\{(\w+)(?::?([-=?])([^{}]*))?\}|\((pwd|mktemp(?: -[dqu]+| --directory)*(?: -d?t [\w.-]{1,80}| "?(?:\/tmp|\$TMPDIR|\$\{TMPDIR(?::-\/tmp)?\})\/[\w.-]{1,80}"?)?|git rev-parse --(?:show-toplevel|(?:absolute-)?git-dir|git-common-dir|git-path [\w./-]{1,80}))\))/g;
const braces = /(?<!\$)\{([^{},]*,[^{}]*)\}/;
const costOfWord = 16;
/** Nested loops multiply the alternatives. Past this, a word stays as written. */
const mostCharacters = 8000;

function inherited(name: string, { cwd, home, toolsets }: Place): string | undefined {
  const usual = new Map([
    ["HOME", home],
    ["PWD", cwd],
    // One spelling, which the rules know. On macOS it ends in a slash, and scripts rely on that.
    ["TMPDIR", "/$TMPDIR/"],
    ["SASY_HOME", `${home}/.sasy`],
    ["XDG_CONFIG_HOME", `${home}/.config`],
  ]);
  return usual.get(name) ?? toolsets.map((toolset) => toolset.variable?.(name, { cwd, home })).find(Boolean);
}

export class Variables {
  /** Every value so far, since a branch may have skipped the later ones. */
  readonly #values = new Map<string, ShellWord[]>();
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  add(name: string, value: ShellWord): void {
    const values = this.#values.get(name) ?? [];
    // One more than a word can take, so that its readers see that there are too many.
    if (values.length <= mostCharacters / costOfWord) values.push(value);
    this.#values.set(name, values);
  }

  /** Each text that the word may stand for. What is not known stays as written. */
  alternatives(word: ShellWord, place: Place): ShellWord[] {
    if (!word.expands) return [word];
    if (/^`mktemp[^`]*`$/.test(word.value))
      return this.alternatives({ ...word, value: `$(${word.value.slice(1, -1)})` }, place);
    let made: ShellWord[] = [{ ...word, value: "" }];
    let end = 0;
    for (const match of word.value.matchAll(reference)) {
      const between = word.value.slice(end, match.index);
      const values = this.#meanings(match, word, place);
      end = match.index + match[0].length;
      const count = made.length * values.length;
      if (count > 1 && count * (costOfWord + word.value.length) > mostCharacters) return [word];
      made = made.flatMap((start) =>
        values.map(({ value, substitutions }) => {
          this.#budget.spend(costOfWord + value.length + start.substitutions.length + substitutions.length);
          const all =
            substitutions.length > 0 ? [...start.substitutions, ...substitutions] : start.substitutions;
          return { ...start, value: start.value + between + value, substitutions: all };
        }),
      );
    }
    this.#budget.spend(made.length * word.value.length);
    return made.map((start) => ({ ...start, value: start.value + word.value.slice(end) }));
  }

  /** The arguments that the word may become, all alternatives side by side. */
  expand(word: ShellWord, place: Place): ShellWord[] {
    if (/["']/.test(word.text)) {
      const isBraced = braces.test(word.text.replace(/"[^"]*"|'[^']*'/g, ""));
      return this.alternatives(word, place).flatMap((made) => (isBraced ? this.#unbraced(made) : made));
    }
    return this.alternatives(word, place).flatMap((made) => {
      const splits = made.value !== word.value && made.substitutions.length === 0;
      const fields = splits ? (made.value.match(/\S+/g) ?? []) : [made.value];
      return fields.flatMap((value) => this.#unbraced({ ...made, value }));
    });
  }

  #meanings(match: RegExpExecArray, word: ShellWord, place: Place): ShellWord[] {
    const [written, plain, braced, operator, fallback = "", program] = match;
    if (program?.startsWith("mktemp"))
      return [{ ...word, value: "/$TMPDIR/tmp.XXXXXXXXXX", substitutions: [] }];
    const inGitFolder = program && /git-(?:path (.*)|.*dir)$/.exec(program);
    if (inGitFolder)
      return [{ ...word, value: `${place.cwd}/.git/${inGitFolder[1] ?? ""}`, substitutions: [] }];
    const name = program ? "PWD" : (plain ?? braced ?? "");
    const usual = inherited(name, place);
    const texts = usual === undefined ? [] : [usual];
    const assigned = this.#values.get(name) ?? [];
    if (texts.length + assigned.length === 0) texts.push(written);
    if (operator === "-" || operator === "=") texts.push(fallback);
    return [...assigned, ...texts.map((value) => ({ ...word, value, substitutions: [] }))];
  }

  #unbraced(word: ShellWord): ShellWord[] {
    const done: ShellWord[] = [];
    const pending = [word.value];
    for (const value of pending) {
      this.#budget.spend(value.length);
      const match = braces.exec(value);
      if (!match) done.push({ ...word, value });
      for (const part of match?.[1]?.split(",") ?? []) {
        this.#budget.spend(value.length);
        pending.push(value.replace(braces, () => part));
      }
    }
    return done;
  }
}
