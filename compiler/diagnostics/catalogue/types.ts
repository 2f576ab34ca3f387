import { defineError } from "../entry.ts";

export const typeMismatch = defineError({
  code: "type_mismatch",
  explanation:
    "A value stands where another type is needed. Types are never converted automatically, not even `unsigned` to `number`. Only an integer literal takes whichever numeric type is needed.",
  wording: (details: { text: string; found: string; demand: string; help: string | undefined }) => ({
    message: `${details.text} is ${details.found}, but ${details.demand}`,
    help: details.help,
  }),
});

export const typeAmbiguous = defineError({
  code: "type_ambiguous",
  explanation: "Nothing says whether the value before a `.field` is JSON text or a record, or which record.",
  wording: ({ text }: { text: string }) => ({
    message: `cannot tell which type ${text} has`,
    help: "declare the relation that holds it with `.decl`, or name the type with `as(value, Type)`",
  }),
});

export const presenceMisapplied = defineError({
  code: "presence_misapplied",
  explanation: "`has` is given something other than one field of JSON text.",
  wording: () => ({
    message: "`has` takes one field of JSON text",
    help: 'write `has(args.name)`; a record always has its fields, and its absent text is `""`',
  }),
});

export const fieldOrderedAsText = defineError({
  code: "field_ordered_as_text",
  explanation:
    'A field is compared with text by `<`, `<=`, `>` or `>=`. These read a field as a number, because as text, "1000" would be less than "500".',
  wording: ({ field, other }: { field: string; other: string }) => ({
    message: `${field} is compared as a number, but ${other} is text`,
    help: "convert the text with `to_float(…)`, or both sides with `@time(…)` if they are dates",
  }),
});

export const typeCyclic = defineError({
  code: "type_cyclic",
  explanation: "An alias, a subtype or a union is defined by way of itself.",
  wording: ({ name }: { name: string }) => ({
    message: `the type \`${name}\` is defined in terms of itself`,
    help: "base it on another type; only records and branches may be recursive",
  }),
});

export const unionMixed = defineError({
  code: "union_mixed",
  explanation: "The members of a union have different base types.",
  wording: ({ name, first, other }: { name: string; first: string; other: string }) => ({
    message: `the union \`${name}\` mixes \`${first}\` and \`${other}\``,
    help: `use branches, as in \`.type ${name} = A {a: ${first}} | B {b: ${other}}\``,
  }),
});

export const castImpossible = defineError({
  code: "cast_impossible",
  explanation:
    "`as` is asked to change what a value is. It only renames a type, or moves between the integer types.",
  wording: ({ from, to, converter }: { from: string; to: string; converter: string | undefined }) => ({
    message: `\`as\` cannot turn \`${from}\` into \`${to}\``,
    help: converter && `convert it with \`${converter}(…)\``,
  }),
});

export const numberOutOfRange = defineError({
  code: "number_out_of_range",
  explanation: "An integer literal is past 2^53-1 in size, or a float literal is past the largest double.",
  wording: ({ text, float }: { text: string; float: boolean }) => ({
    message: `${text} is too large for ${float ? "a `float`" : "an exact integer"}`,
    help: float ? undefined : "integers go up to 9007199254740991; keep a long identifier in a string",
  }),
});

export const subtypeMismatch = defineError({
  code: "subtype_mismatch",
  explanation: "A variable stands in columns of two subtypes, neither of which includes the other.",
  wording: (
    details: Readonly<Record<"name" | "type" | "relation" | "otherType" | "otherRelation", string>>,
  ) => {
    const { name, type, relation, otherType, otherRelation } = details;
    return {
      message: `\`${name}\` has the type \`${otherType}\` in \`${otherRelation}\`, but \`${type}\` in \`${relation}\``,
      help: `check the order of the arguments; if this is meant, write \`as(${name}, ${type})\``,
    };
  },
});
