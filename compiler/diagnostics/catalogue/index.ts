import type { Documented } from "../entry.ts";
import * as cost from "./cost.ts";
import * as files from "./files.ts";
import * as names from "./names.ts";
import * as rules from "./rules.ts";
import * as syntax from "./syntax.ts";
import * as tools from "./tools.ts";
import * as types from "./types.ts";
import * as values from "./values.ts";
import * as warnings from "./warnings.ts";

/** Every error and warning, by subject. */
export const catalogue: Readonly<Record<string, readonly Documented[]>> = {
  Syntax: Object.values(syntax),
  Files: Object.values(files),
  Names: Object.values(names),
  Types: Object.values(types),
  Rules: Object.values(rules),
  "Policies that do not protect": [...Object.values(warnings), ...Object.values(values)],
  Speed: Object.values(cost),
  "Tool lists": Object.values(tools),
};
