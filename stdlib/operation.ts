export type PrimitiveType = "symbol" | "number" | "unsigned" | "float";

/** What the compiler knows of an operator or a built-in functor. Describing one loads no library. */
export interface Operation {
  /** As the author writes it: `+`, `cat`, `match`, `json_get_str`. */
  readonly name: string;
  /** The module that holds it: `sasy/stdlib/FAMILY`, which is `stdlib/functors/FAMILY.ts`. */
  readonly family: string;
  /** Its name in that module. */
  readonly exportName: string;
  /** One for each argument of this call: `cat` of three terms has three. */
  readonly parameters: readonly PrimitiveType[];
  readonly result: PrimitiveType;
  /** It may return a `Failure`. No operation throws for a value of its types. */
  readonly fallible: boolean;
  /** It has many results, and returns them as an iterable. */
  readonly many?: true;
  /** The reference engine has no such functor, so a policy may declare its own by this name. */
  readonly ours?: true;
}
