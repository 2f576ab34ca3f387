// Follows a read through a tool's JSON Schema. Whatever the schema leaves open is taken to fit.
import type { FieldRead, Step } from "./reads.ts";

type Schema = Readonly<Record<string, unknown>>;

export type Finding =
  | { readonly kind: "fits" }
  /** The step at `depth` is none of `fields`. */
  | { readonly kind: "absent"; readonly depth: number; readonly fields: readonly string[] }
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

/** Empty if the schema does not say. */
function typesOf(schema: Schema): string[] {
  if (schema.type !== undefined)
    return listOf(schema.type).map((type) => (type === "integer" ? "number" : String(type)));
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

export function follow(root: Schema, { steps, type }: FieldRead): Finding {
  let schemas = alternatives(root, root);
  for (let depth = 0; ; depth += 1) {
    const step = steps[depth];
    const wanted = step === undefined ? type : typeof step === "number" ? "array" : "object";
    if (wanted === undefined) return { kind: "fits" };
    const fitting = schemas.filter(
      (schema) => typesOf(schema).length === 0 || typesOf(schema).includes(wanted),
    );
    if (fitting.length === 0)
      return { kind: "mistyped", depth, wanted, types: [...new Set(schemas.flatMap(typesOf))] };
    if (step === undefined) return { kind: "fits" };
    schemas = fitting
      .flatMap((schema) => children(schema, step, depth === 0))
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
