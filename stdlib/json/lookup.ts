// Finds values in JSON text. `undefined` is a miss.
import { alreadyParsed, parsedJson } from "../../runtime/input/json.ts";
import { TextCache } from "../text/cache.ts";

/** Keys and indexes, or `null` for a malformed path. */
type Path = readonly (string | number)[] | null;

const documents = new TextCache(parsedJson, { entries: 1024, characters: 24_000_000, shortest: 256 });
const paths = new TextCache(parsePath, { entries: 1024, characters: 100_000 });

export function parsePath(path: string): Path {
  const steps: (string | number)[] = [];
  for (const [step, index] of path.matchAll(/[^.[]+|\[(?:(\d+)\])?/g)) {
    if (step === "[") return null;
    steps.push(index === undefined ? step : Number(index));
  }
  return steps;
}

export function root(json: string): unknown {
  return alreadyParsed(json) ?? documents.get(json);
}

export function member(value: unknown, key: string): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  return Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
}

export function element(value: unknown, index: number): unknown {
  return Array.isArray(value) ? value[index] : undefined;
}

export function follow(start: unknown, path: string): unknown {
  const steps = paths.get(path);
  if (steps === null) return undefined;
  let value = start;
  for (const step of steps) value = typeof step === "string" ? member(value, step) : element(value, step);
  return value;
}
