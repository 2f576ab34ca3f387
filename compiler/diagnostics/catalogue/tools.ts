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
    "With `--tools`: the policy reads a field of a call's arguments that is not in the input schema of the tools that the rule is about. The field will always be missing.",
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
  /** Absent for a field. */
  readonly functor: string | undefined;
  readonly wanted: string;
  readonly types: readonly string[];
}

function remedy({ name, functor, wanted, types }: Mistyped): string {
  const field = ["args", name.replaceAll("[]", "[_]")].filter(Boolean).join(".");
  if (types.includes("array") && wanted === "object")
    return `read into each element, as in \`${field}[_].id\`; count them with \`count : { _x = ${field}[_] }\``;
  if (types.includes("array"))
    return `read each element with \`${field}[_]\`, which takes a single value too`;
  if (types.includes("object") && wanted !== "object") return `name one of its fields, as in \`${field}.id\``;
  return functor === undefined
    ? `compare \`${field}\` with text, as in \`${field} = "…"\`; for a date, compare \`@time(${field})\``
    : `read it as the field \`${field}\``;
}

export const argumentMistyped = defineWarning({
  code: "argument_mistyped",
  explanation:
    'With `--tools`: the tool\'s input schema lets an argument have a type that the policy does not read it as. For example, `args.to = "x"` does not hold for a list that contains `x`, and `@json_get_str` does not see a number.',
  wording: (details: Mistyped) => {
    const { name, tool, functor, wanted, types } = details;
    return {
      message: `${name === "" ? "the input" : `\`${name}\``} of \`${tool}\` has type ${types.join(" or ")}, but ${functor === undefined ? "this" : `\`@${functor}\``} reads it as ${wanted}`,
      help: remedy(details),
    };
  },
});

export const argumentValueUnknown = defineWarning({
  code: "argument_value_unknown",
  explanation:
    "With `--tools`: the policy tests an argument against a value that the tool's input schema does not list, so the test always comes out the same.",
  wording: ({
    name,
    tool,
    value,
    values,
  }: {
    name: string;
    tool: string;
    value: string;
    values: readonly string[];
  }) => ({
    message: `\`${name}\` of \`${tool}\` is never \`${value}\``,
    help: `it is one of ${values
      .slice(0, 12)
      .map((each) => `\`${each}\``)
      .join(", ")}`,
  }),
});
