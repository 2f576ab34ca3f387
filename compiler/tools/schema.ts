// Follows a read through a tool's JSON Schema. Whatever the schema leaves open is taken to fit.
import type { FieldRead, JsonType, Step } from "./reads.ts";

type Schema = Readonly<Record<string, unknown>>;

export type Finding =
  | { readonly kind: "fits" }
  /** The step at `depth` is none of `fields`. */
  | { readonly kind: "absent"; readonly depth: number; readonly fields: readonly string[] }
  /** The value is one of `values`, and never the text that it is tested against. */
  | { readonly kind: "unlisted"; readonly values: readonly string[] }
  /** The value after `depth` steps is one of `types`. */
  | {
      readonly kind: "mistyped";
      readonly depth: number;
      readonly wanted: string;
      readonly types: readonly string[];
    };

function asSchema(value: unknown): Schema {
  return typeof value === "object" && value !== null ? (value as Schema) : {};
}

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}

/** Empty if the schema does not say. Gemini's declarations write types in capitals. */
function typesOf(schema: Schema): string[] {
  if (schema.type !== undefined)
    return listOf(schema.type).map((type) => String(type).toLowerCase().replace("integer", "number"));
  if (schema.properties !== undefined) return ["object"];
  return listOf(schema.enum ?? schema.const).map((value) => (value === null ? "null" : typeof value));
}

function resolve(reference: string, root: Schema): Schema {
  const [base, ...keys] = reference.split("/");
  if (base !== "#") return {};
  return keys.reduce(
    (schema, key) => asSchema(schema[key.replaceAll("~1", "/").replaceAll("~0", "~")]),
    root,
  );
}

/** The plain schemas that a value may have, with references and combinations written out. */
function alternatives(schema: Schema, root: Schema, seen = new Set<Schema>()): Schema[] {
  if (seen.has(schema)) return [];
  seen.add(schema);
  const referred = typeof schema.$ref === "string" ? resolve(schema.$ref, root) : undefined;
  const parts = [referred, schema.anyOf, schema.oneOf, schema.allOf]
    .flatMap(listOf)
    .flatMap((part) => alternatives(asSchema(part), root, seen));
  if (typesOf(schema).length === 0) return parts.length > 0 ? parts : [schema];
  const typed = parts.filter((part) => typesOf(part).length > 0);
  return typed.length > 0 && schema.properties === undefined ? typed : [schema, ...typed];
}

function children(schema: Schema, step: Step, isRoot: boolean): unknown[] {
  if (typeof step === "number") return [...listOf(schema.prefixItems), ...listOf(schema.items ?? {})];
  const properties = asSchema(schema.properties);
  if (Object.hasOwn(properties, step)) return [properties[step]];
  if (schema.additionalProperties) return [schema.additionalProperties];
  // A tool with no listed fields takes no arguments, but an argument with none is a free-form object.
  const isOpen = schema.patternProperties ?? schema.$ref ?? (!isRoot && schema.properties === undefined);
  return isOpen ? [{}] : [];
}

/** What a field converts. A string may hold a number or JSON, and a boolean reads as text. */
const convertible: Readonly<Record<JsonType, readonly string[]>> = {
  string: ["number", "boolean"],
  number: ["string"],
  object: ["string"],
  array: ["string", "number", "boolean", "object"],
};

/** An enumeration of words holds no number, and neither does a date or an address. */
function holdsOnlyWords({ format, ...schema }: Schema): boolean {
  const listed = listOf(schema.enum ?? schema.const);
  return (
    ["date", "date-time", "email", "uri", "uuid"].includes(String(format)) ||
    (listed.length > 0 && listed.every((value) => Number.isNaN(Number(value))))
  );
}

function accepts(schema: Schema, type: string, wanted: JsonType, { functor }: FieldRead): boolean {
  if (type === wanted) return true;
  const needsMoreThanWords = type === "string" && wanted !== "array" && holdsOnlyWords(schema);
  return functor === undefined && convertible[wanted].includes(type) && !needsMoreThanWords;
}

/** A value of such a type is read without a failure, as something that the rule does not expect. */
function slipsThrough(type: string, wanted: JsonType, { functor }: FieldRead, depth: number): boolean {
  if (type === "null") return false;
  return functor === undefined ? wanted === "string" && type === "array" : depth > 0;
}

function childrenOf(schema: Schema, step: Step, isRoot: boolean): unknown[] {
  const types = typesOf(schema);
  const expected = typeof step === "number" ? "array" : "object";
  if (types.length === 0 || types.includes(expected)) return children(schema, step, isRoot);
  // A field takes a single value for a list of one, and reads on into JSON that a string holds.
  return typeof step === "number" ? [schema] : [{}];
}

function findValue(schemas: readonly Schema[], { value, functor }: FieldRead): Finding {
  const lists = schemas.map((schema) =>
    listOf(schema.enum ?? schema.const ?? (typesOf(schema).join() === "boolean" ? [true, false] : undefined)),
  );
  const values = lists.flat().map(String);
  // The lenient functors give `""` for a value that is left out.
  const isPossible = value === undefined || values.includes(value) || (functor !== undefined && value === "");
  return isPossible || lists.some((list) => list.length === 0)
    ? { kind: "fits" }
    : { kind: "unlisted", values };
}

export function follow(root: Schema, read: FieldRead): Finding {
  const { steps, type } = read;
  let schemas = alternatives(root, root);
  for (let depth = 0; ; depth += 1) {
    const step = steps[depth];
    const wanted = step === undefined ? type : typeof step === "number" ? "array" : "object";
    if (wanted === undefined) return { kind: "fits" };
    const refused = (schema: Schema): string[] =>
      typesOf(schema).filter((each) => !accepts(schema, each, wanted, read));
    const fitting = schemas.filter(
      (schema) => typesOf(schema).length === 0 || refused(schema).length < typesOf(schema).length,
    );
    const others = schemas.flatMap(refused);
    if (fitting.length === 0 || others.some((other) => slipsThrough(other, wanted, read, depth)))
      return { kind: "mistyped", depth, wanted, types: [...new Set(schemas.flatMap(typesOf))] };
    if (step === undefined) return findValue(fitting, read);
    schemas = fitting
      .flatMap((schema) => childrenOf(schema, step, depth === 0))
      .flatMap((child) => alternatives(asSchema(child), root));
    if (schemas.length === 0) {
      return {
        kind: "absent",
        depth,
        fields: fitting.flatMap((schema) => Object.keys(asSchema(schema.properties))),
      };
    }
  }
}

/** The names of the members that the tool's arguments may have after `steps`, where a number is any element. */
export function argumentNames(inputSchema: Schema, steps: readonly Step[]): string[] {
  let schemas = alternatives(inputSchema, inputSchema);
  for (const [depth, step] of steps.entries()) {
    const below = schemas.flatMap((schema) => childrenOf(schema, step, depth === 0));
    schemas = below.flatMap((child) => alternatives(asSchema(child), inputSchema));
  }
  return [...new Set(schemas.flatMap((schema) => Object.keys(asSchema(schema.properties))))];
}
