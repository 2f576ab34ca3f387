import { type ParsedScript, parse } from "unbash";
import { TextCache } from "../text/cache.ts";
import { Budget } from "./budget.ts";
import type { Surroundings } from "./command.ts";
import type { ShellAnalysis, ShellSource } from "./model.ts";
import { readStatements } from "./statements.ts";
import type { Place, ScriptReading } from "./words.ts";

const analyses = new TextCache(analyse, { entries: 512, characters: 1_000_000 });

class Reader implements ScriptReading {
  readonly analysis: ShellAnalysis = {
    commands: [],
    sources: [],
    unquoted: [],
    expandsNames: false,
    pipesScript: false,
    unreadable: false,
  };
  readonly budget: Budget;

  constructor(text: string) {
    this.budget = new Budget(text);
  }

  readText(written: string, around: Surroundings): void {
    this.budget.spendOnParsing(written);
    let text = written;
    let script = parse(text);
    if (script.errors?.some(({ message }) => message.startsWith("unterminated arithmetic"))) {
      // The parser takes the last two characters for the missing `))`.
      text += "  ";
      script = parse(text);
    }
    this.readScript(script, { reading: this, source: this.#addSource(text), around });
  }

  readScript(script: ParsedScript, place: Place): void {
    if (script.errors?.some(({ message }) => message.startsWith("maximum"))) {
      throw new RangeError("the command nests too deeply for the parser");
    }
    const source = script.source === undefined ? place.source : this.#addSource(script.source);
    readStatements(script, { ...place, source });
    // The parser stops at some syntax errors. Another shell may not, so read on after the token.
    const lastEnd = script.commands.at(-1)?.end ?? script.pos;
    const stop = script.errors?.findLast(
      ({ message, pos }) => pos >= lastEnd && message.startsWith("unexpected token"),
    );
    if (stop) {
      this.budget.descend();
      this.readText(source.text.slice(stop.pos, script.end).replace(/^(?:[a-z]+|.)/s, ""), place.around);
      this.budget.ascend();
    }
  }

  #addSource(text: string): ShellSource {
    const source = { text, live: new Uint8Array(text.length) };
    this.analysis.sources.push(source);
    return source;
  }
}

function analyse(text: string): ShellAnalysis {
  const reader = new Reader(text);
  try {
    reader.readText(text, {});
  } catch (error) {
    // From the budget, or from the parser overflowing the stack.
    if (!(error instanceof RangeError)) throw error;
    reader.analysis.unreadable = true;
  }
  return reader.analysis;
}

/** Reads `text` as Bash, without running it. The result is shared: do not change it. */
export function analyseShell(text: string): Readonly<ShellAnalysis> {
  return analyses.get(text);
}
