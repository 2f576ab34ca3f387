// Options that several commands share.
import { InputError } from "../frame/errors.ts";

export interface TextOption {
  readonly type: "string";
  readonly requiresArg: true;
  readonly describe: string;
  readonly coerce: (value: string | string[]) => string;
}

export function textOption(describe: string): TextOption {
  return {
    type: "string",
    requiresArg: true,
    describe,
    coerce: (value) => {
      if (Array.isArray(value))
        throw new InputError(`an option is given more than once: ${value.join(", ")}`);
      if (typeof value !== "string" || value === "") throw new InputError("an option has an empty value");
      return value;
    },
  };
}

export function flag(describe: string): { readonly type: "boolean"; readonly describe: string } {
  return { type: "boolean", describe };
}

export const functorsOption = textOption(
  "A module of custom functors (default: functors.ts or .js beside the policy)",
);

export const checkingOptions = {
  tools: textOption("Check tool names and argument fields against this MCP tools/list result"),
  "deny-warnings": flag("Treat warnings as errors"),
  watch: flag("Run again when a file changes"),
} as const;
