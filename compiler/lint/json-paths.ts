// Constant keys and paths that miss the value that they are meant for.
import { parsePath } from "../../stdlib/json/lookup.ts";
import { constantIn, literalsIn, operationOf } from "../core/literals.ts";
import { keyDotted, pathInvalid } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Subject } from "./subject.ts";

/** The functors whose second argument is a key, each with its kin that takes a path. The others take paths. */
const takingKeys: ReadonlyMap<string, string> = new Map([
  ["json_get_str", "json_get_str_path"],
  ["json_get_int", "json_get_int_path"],
  ["json_has_field", "json_object_has_key"],
]);

/** `a.b` or `a[0]`, and not a key such as `example.com/owner` or `1.5`. */
const pathLike = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*|\[\d+\])+$/;

/** JSONPath, or a wildcard. */
const otherNotation = /^\$[.[]|(^|\.)\*(\.|$)/;

export function missingPaths({ program }: Subject): Diagnostic[] {
  return program.rules.flatMap(({ body }) =>
    literalsIn(body).flatMap((literal) => {
      const name = operationOf(literal);
      if (literal.kind !== "apply" || !name?.startsWith("json_")) return [];
      const text = constantIn(body, literal.args[1]);
      if (typeof text !== "string") return [];
      const instead = takingKeys.get(name);
      if (instead) return pathLike.test(text) ? keyDotted.at(literal.span, { key: text, instead }) : [];
      const isInvalid = parsePath(text) === null || otherNotation.test(text);
      return isInvalid ? pathInvalid.at(literal.span, { path: text }) : [];
    }),
  );
}
