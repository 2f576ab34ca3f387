// Loads every family, for the interpreter. Generated code imports only the families that it calls.
import * as domains from "./functors/domains.ts";
import * as fields from "./functors/fields.ts";
import * as hosts from "./functors/hosts.ts";
import * as json from "./functors/json.ts";
import * as links from "./functors/links.ts";
import * as match from "./functors/match.ts";
import * as mentions from "./functors/mentions.ts";
import * as operators from "./functors/operators.ts";
import * as origin from "./functors/origin.ts";
import * as shell from "./functors/shell.ts";
import * as strings from "./functors/strings.ts";
import * as time from "./functors/time.ts";
import * as unicode from "./functors/unicode.ts";
import * as values from "./functors/values.ts";
import * as yaml from "./functors/yaml.ts";
import type { Operation } from "./operation.ts";

export type Implementation = (...args: (string | number)[]) => unknown;

const families: Readonly<Record<string, Readonly<Record<string, unknown>>>> = {
  domains,
  fields,
  hosts,
  json,
  links,
  match,
  mentions,
  operators,
  origin,
  shell,
  strings,
  time,
  unicode,
  values,
  yaml,
};

export function implementationOf(operation: Operation): Implementation {
  const implementation = families[operation.family]?.[operation.exportName];
  if (typeof implementation !== "function") throw new Error(`\`${operation.name}\` has no implementation`);
  return implementation as Implementation;
}
