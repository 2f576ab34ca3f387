// OTLP's JSON encoding of traces and logs. Some exporters keep protobuf's own `snake_case` names.
import { type Fields, objectOf } from "../../../runtime/input/fields.ts";
import { fieldsIn, listIn } from "../formats/parts.ts";

export function member(fields: Fields, name: string): unknown {
  return fields[name] ?? fields[name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)];
}

/** Reads an `AnyValue`. */
export function plainValue(written: unknown): unknown {
  if (typeof written !== "object") return written;
  const [kind, value] = Object.entries(fieldsIn(written))[0] ?? [];
  if (kind?.startsWith("array")) return listIn(fieldsIn(value).values, "`values`").map(plainValue);
  if (kind?.startsWith("kvlist")) return attributesOf(fieldsIn(value).values);
  // An integer is written as text, since it may have 64 bits.
  return kind?.startsWith("int") && Number.isSafeInteger(Number(value)) ? Number(value) : (value ?? null);
}

export function attributesOf(written: unknown): Fields {
  const pairs = listIn(written, "`attributes`").map((pair) => objectOf(pair, "each attribute"));
  return Object.fromEntries(pairs.map(({ key, value }) => [key, plainValue(value)]));
}

/** Gathers attributes such as `gen_ai.prompt.0.tool_calls.1.name` into the list that they flatten. */
export function indexed(attributes: Fields, prefix: string): Fields[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, rest] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (rest !== undefined) items.set(Number(index), [...(items.get(Number(index)) ?? []), [rest, value]]);
  }
  return [...items].sort(([left], [right]) => left - right).map(([, pairs]) => Object.fromEntries(pairs));
}
