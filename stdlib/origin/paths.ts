// The values at a path of a call's arguments or of a result. A list stands for its elements at every step.
import { element, member } from "../json/lookup.ts";
import { TextCache } from "../text/cache.ts";

/** `[key]`: the names of an object's members. */
const keys = Symbol("keys");

type Step = string | number | typeof keys;

const paths = new TextCache(stepsOf, { entries: 1024, characters: 100_000 });

export function stepsOf(path: string): Step[] {
  const written = path.replace(/^\$(?=[.[]|$)/, "").matchAll(/\["([^"]*)"\]|\[([^\]]*)\]|[^.[]+/g);
  return [...written].flatMap(([name, quoted, bracketed]): Step[] => {
    if (bracketed === undefined) return [quoted ?? name];
    if (bracketed === "key") return [keys];
    if (/^\d+$/.test(bracketed)) return [Number(bracketed)];
    return /^[_*]?$/.test(bracketed) ? [] : [bracketed];
  });
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Not `flat`, whose depth the text could choose. */
function withListsOpened(values: readonly unknown[]): unknown[] {
  const all = [...values];
  for (const value of all) if (Array.isArray(value)) for (const each of value) all.push(each);
  return all.filter((value) => !Array.isArray(value) && value !== undefined && value !== null);
}

/** An object is its own first element. */
function stepInto(owner: object, step: string | number): unknown {
  if (typeof step === "string") return member(owner, step);
  return Array.isArray(owner) || step > 0 ? element(owner, step) : owner;
}

/**
 * With `keepsStrays`, a plain value that stands where the path expects an object counts as found, so that a
 * guard on `to.email` also sees `to: "…"`.
 */
export function valuesAt(document: unknown, path: string, keepsStrays: boolean): unknown[] {
  const strayOf = (value: unknown): unknown => (keepsStrays ? value : undefined);
  let values = [document];
  for (const step of paths.get(path)) {
    const owners = typeof step === "number" ? values : withListsOpened(values);
    values =
      step === keys
        ? owners.map((owner) => (isObject(owner) ? Object.keys(owner) : strayOf(owner)))
        : owners.map((owner) => (isObject(owner) ? stepInto(owner, step) : strayOf(owner)));
  }
  return withListsOpened(values);
}

/** Every plain value within, as text, and with `withNames` the names of members too. */
export function textsWithin(values: readonly unknown[], withNames: boolean): string[] {
  const all = [...values];
  for (const value of all) {
    if (!isObject(value)) continue;
    for (const each of Object.values(value)) all.push(each);
    if (withNames && !Array.isArray(value)) for (const name of Object.keys(value)) all.push(name);
  }
  return all.filter((value) => !isObject(value) && value !== null && value !== undefined).map(String);
}
