import { defineError } from "../entry.ts";
import { counted, didYouMean, listed } from "../phrases.ts";

interface Unknown {
  readonly name: string;
  readonly nearest: string | undefined;
}

interface UnknownRelation extends Unknown {
  /** The file of the library that declares it. */
  readonly library: string | undefined;
}

function whatWasMeant({ nearest, library }: UnknownRelation): string | undefined {
  return library ? `it is in the library: add \`#include <${library}>\`` : didYouMean(nearest);
}

export const relationUnknown = defineError({
  code: "relation_unknown",
  explanation:
    "A rule reads a relation that has no declaration, rule or fact. It is not treated as empty, because a misspelt name under `!` would then always hold.",
  wording: ({ isFunctor, ...unknown }: UnknownRelation & { isFunctor: boolean }) => ({
    message: `unknown relation \`${unknown.name}\``,
    help: isFunctor
      ? `it is a functor: call it with \`@\` and compare the result, as in \`@${unknown.name}(…) = 1\``
      : (whatWasMeant(unknown) ?? "give it a rule or a fact, or a `.decl` if it is meant to be empty"),
  }),
});

const familiarDecisions: readonly (readonly [RegExp, string])[] = [
  [/^(is)?(allow|permit|grant)/i, "to allow an action, write a rule for `IsAuthorized`"],
  [/^(is)?(deny|denied|block|forbid|reject)/i, "to block an action, write a rule for `Unauthorized`"],
  [/^(ask|confirm)/i, "to ask about an action, write a rule for `Unauthorized` under `// @ask`"],
];

function decisionAdvice(name: string): string[] {
  return familiarDecisions.flatMap(([like, advice]) => (like.test(name) ? advice : []));
}

export const relationUndeclaredUnread = defineError({
  code: "relation_undeclared_unread",
  explanation:
    "A relation has rules, but it has no `.decl` and no rule reads it. That usually means a misspelt name, and a misspelt `Unauthorized` would stop nothing.",
  wording: (unknown: UnknownRelation) => ({
    message: `\`${unknown.name}\` is not declared and nothing reads it, so this has no effect`,
    help:
      whatWasMeant(unknown) ??
      ["read it in a rule, or declare it with `.decl`", ...decisionAdvice(unknown.name)].join("; "),
  }),
});

export const relationReserved = defineError({
  code: "relation_reserved",
  explanation:
    "A rule or a fact adds to a relation that the engine supplies, to a helper of the prelude, or to `Authorized`.",
  wording: ({ name, supplied }: { name: string; supplied: boolean }) => ({
    message: `a policy cannot add to \`${name}\`, which the ${supplied ? "engine supplies" : "prelude defines"}`,
    help:
      name === "Authorized"
        ? "allow an action with a rule for `IsAuthorized`"
        : "give your relation another name",
  }),
});

export const inputUnsupported = defineError({
  code: "input_unsupported",
  explanation: "`.input` names a relation that the engine does not supply. No file of facts is ever read.",
  wording: ({ name }: { name: string }) => ({
    message: `\`${name}\` cannot be an \`.input\`, because nothing supplies its rows`,
    help: "write them as facts, or pass them to the session as metadata and read `PolicyMetadata`",
  }),
});

export const declarationDuplicate = defineError({
  code: "declaration_duplicate",
  explanation: "Two relations, types, branches, functors, or fields of one declaration have the same name.",
  wording: ({ noun, name, first }: { noun: string; name: string; first: string | undefined }) => ({
    message: `the ${noun} \`${name}\` is ${first ? `already declared at ${first}` : "built in"}`,
    help: first ? "rename or remove one of them" : "remove this declaration, or choose another name",
  }),
});

export const declarationConflict = defineError({
  code: "declaration_conflict",
  explanation: "A built-in relation or functor is declared again, with other types.",
  wording: ({ name, signature }: { name: string; signature: string }) => ({
    message: `\`${name}\` is built in as \`${signature}\``,
    help: "remove this declaration, or choose another name",
  }),
});

const familiarTypes: ReadonlyMap<string, string> = new Map([
  ...["string", "str", "text"].map((name) => [name, "symbol"] as const),
  ...["int", "integer", "long"].map((name) => [name, "number"] as const),
  ...["uint", "bool", "boolean"].map((name) => [name, "unsigned"] as const),
  ...["double", "real", "decimal"].map((name) => [name, "float"] as const),
]);

export const typeUnknown = defineError({
  code: "type_unknown",
  explanation: "A type is neither built in nor declared with `.type`.",
  wording: ({ name, nearest }: Unknown) => ({
    message: `unknown type \`${name}\``,
    help:
      didYouMean(familiarTypes.get(name.toLowerCase()) ?? nearest) ??
      "use `symbol`, `number`, `unsigned` or `float`, or declare it with `.type`",
  }),
});

export const branchUnknown = defineError({
  code: "branch_unknown",
  explanation: "`$Name` is not a branch of any declared type.",
  wording: ({ name, nearest }: Unknown) => ({
    message: `unknown branch \`$${name}\``,
    help: didYouMean(nearest, "$") ?? `declare it in a type, as in \`.type T = ${name} {} | …\``,
  }),
});

export const functorUnknown = defineError({
  code: "functor_unknown",
  explanation: "`@name` is neither a built-in functor nor declared with `.functor`.",
  wording: ({ name, nearest, isOperator }: Unknown & { isOperator: boolean }) => ({
    message: `unknown functor \`@${name}\``,
    help: isOperator
      ? `\`${name}\` is a part of the language, and is written without \`@\``
      : (didYouMean(nearest, "@") ?? `declare your own as in \`.functor ${name}(text: symbol): unsigned\``),
  }),
});

export const fieldUnknown = defineError({
  code: "field_unknown",
  explanation: "A record type has no field of that name.",
  wording: ({ name, nearest, type, known }: Unknown & { type: string; known: readonly string[] }) => ({
    message: `\`${type}\` has no field \`${name}\``,
    help:
      didYouMean(nearest) ??
      `it has ${listed(known, "and") || "no fields"}${type === "Message" ? `; for JSON in its text, write \`m.contents.${name}\`` : ""}`,
  }),
});

export const arityMismatch = defineError({
  code: "arity_mismatch",
  explanation: "A relation, functor, operator, record or branch is given too many or too few arguments.",
  wording: (details: { name: string; expected: number | string; found: number; help?: string }) => {
    const { name, expected, found, help } = details;
    const wanted = typeof expected === "number" ? counted(expected, "argument") : `${expected} arguments`;
    return { message: `\`${name}\` takes ${wanted}, but is given ${found}`, help };
  },
});
