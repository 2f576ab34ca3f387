import { RE2JS } from "re2js";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { TextCache } from "../text/cache.ts";
import { quote } from "../text/quote.ts";

const patterns = new TextCache(compile, { entries: 256, characters: 1_000_000 });

function compile(pattern: string): RE2JS | Failure {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    const cause =
      error instanceof Error ? /^(?:error parsing regexp: )?([^:]*)/.exec(error.message)?.[1] : error;
    return new Failure(`\`match\` cannot read the pattern ${quote(pattern)}: ${cause}`);
  }
}

/** 1 if the whole text matches, in RE2's syntax. */
export function match(pattern: string, text: string): number | Failure {
  const compiled = patterns.get(pattern);
  if (compiled instanceof Failure) return compiled;
  return compiled.matches(text) ? 1 : 0;
}
