// What `--tools` finds by comparing a policy with the tools that the agent has.
import { defineWarning } from "../entry.ts";

interface Unknown {
  readonly name: string;
  readonly nearest: string | undefined;
}

export const toolUnknown = defineWarning({
  code: "tool_unknown",
  explanation:
    "With `--tools`: the policy names a tool that is not in the list. A rule about it never holds, so a misspelt prohibition protects nothing.",
  wording: ({ name, nearest }: Unknown) => ({
    message: `no tool is named \`${name}\``,
    help: nearest === undefined ? "use the name that the tool list gives" : `did you mean \`${nearest}\`?`,
  }),
});

interface UnknownArgument extends Unknown {
  readonly tools: readonly string[] | undefined;
  /** The fields that could stand in its place. */
  readonly fields: readonly string[];
}

function offer(fields: readonly string[]): string {
  if (fields.length === 0 || fields.length > 12) return "use a field of the tool's `inputSchema`";
  return `use one of the schema's fields: ${fields.map((field) => `\`${field}\``).join(", ")}`;
}

export const argumentUnknown = defineWarning({
  code: "argument_unknown",
  explanation:
    "With `--tools`: the policy reads a field of a call's arguments that is not in the input schema of the tools that the rule is about. Reading it always misses.",
  wording: ({ name, nearest, tools, fields }: UnknownArgument) => ({
    message:
      tools === undefined
        ? `no tool has an argument \`${name}\``
        : `\`${name}\` is not an argument of ${tools.map((tool) => `\`${tool}\``).join(" or ")}`,
    help: nearest === undefined ? offer(fields) : `did you mean \`${nearest}\`?`,
  }),
});

interface Mistyped {
  readonly name: string;
  readonly tool: string;
  readonly functor: string;
  readonly wanted: string;
  readonly types: readonly string[];
}

const readers: Readonly<Record<string, string>> = {
  string: "read it with `@json_get_str_path`",
  number: "read it with `@json_get_int_path` or `@json_get_decimal`",
  array: "read it with `@json_array_len` and `@json_array_get_str`",
  object: "name one of its fields in the path",
};

export const argumentMistyped = defineWarning({
  code: "argument_mistyped",
  explanation:
    "With `--tools`: the policy reads an argument as a type that the tool's input schema does not give it. The JSON functors convert nothing, so reading it always misses.",
  wording: ({ name, tool, functor, wanted, types }: Mistyped) => ({
    message: `${name === "" ? "the input" : `\`${name}\``} of \`${tool}\` has type ${types.join(" or ")}, but \`@${functor}\` reads it as ${wanted}`,
    help: types.map((type) => readers[type]).find(Boolean),
  }),
});
