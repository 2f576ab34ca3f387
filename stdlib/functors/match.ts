import { RE2JS } from "re2js";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { TextCache } from "../text/cache.ts";
import { quote } from "../text/quote.ts";

const patterns = new TextCache(compile, { entries: 256, characters: 1_000_000 });

/** The compiled pattern, or what is wrong with it. */
function compile(pattern: string): RE2JS | string {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return /^(?:error parsing regexp: )?([^:]*)/.exec(message)?.[1] ?? message;
  }
}

function patternFor(operation: string, pattern: string): RE2JS | Failure {
  const compiled = patterns.get(pattern);
  if (typeof compiled !== "string") return compiled;
  return new Failure(`\`${operation}\` cannot read the pattern ${quote(pattern)}: ${compiled}`);
}

/** 1 if the whole text matches, in RE2's syntax. */
export function match(pattern: string, text: string): number | Failure {
  const compiled = patternFor("match", pattern);
  if (compiled instanceof Failure) return compiled;
  return compiled.matches(text) ? 1 : 0;
}

/** Each match from left to right, or its first group if the pattern has one and it took part. */
export function eachMatch(pattern: string, text: string): string[] | Failure {
  const compiled = patternFor("@each_match", pattern);
  if (compiled instanceof Failure) return compiled;
  const group = Math.min(compiled.groupCount(), 1);
  const matcher = compiled.matcher(text);
  const matches: string[] = [];
  while (matcher.find()) {
    const found = matcher.group(group);
    if (found !== null) matches.push(found);
  }
  return matches;
}
