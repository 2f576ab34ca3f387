// The signatures of the built-in functors and operators. It imports no implementation.
import type { Operation, PrimitiveType } from "./operation.ts";

export { operatorFor } from "./operators/signatures.ts";

type Signature = readonly [parameters: readonly PrimitiveType[], result: PrimitiveType];

const oneText: readonly PrimitiveType[] = ["symbol"];
const twoTexts: readonly PrimitiveType[] = ["symbol", "symbol"];
const threeTexts: readonly PrimitiveType[] = ["symbol", "symbol", "symbol"];

type Traits = Partial<Pick<Operation, "fallible" | "many" | "ours">>;

const ours: Traits = { ours: true };
const oursFallible: Traits = { ours: true, fallible: true };

/** A functor's export is its name in camel case. */
function family(name: string, signatures: Readonly<Record<string, Signature>>, traits?: Traits): Operation[] {
  return Object.entries(signatures).map(([functor, [parameters, result]]) => ({
    name: functor,
    family: name,
    exportName: functor.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
    parameters,
    result,
    fallible: false,
    ...traits,
  }));
}

const functors: readonly Operation[] = [
  ...family("strings", {
    str_contains: [twoTexts, "unsigned"],
    str_starts_with: [twoTexts, "unsigned"],
    str_len: [oneText, "number"],
    str_to_lower: [oneText, "symbol"],
    normalize_cmd: [oneText, "symbol"],
  }),
  ...family("json", {
    json_get_str: [twoTexts, "symbol"],
    json_get_int: [twoTexts, "number"],
    json_has_field: [twoTexts, "unsigned"],
    json_get_str_path: [twoTexts, "symbol"],
    json_get_int_path: [twoTexts, "number"],
    json_array_len: [twoTexts, "unsigned"],
    json_array_get_str: [[...twoTexts, "unsigned"], "symbol"],
    json_array_get_field_str: [[...twoTexts, "unsigned", "symbol"], "symbol"],
    json_object_has_key: [threeTexts, "unsigned"],
    json_object_field_int: [[...threeTexts, "symbol"], "number"],
  }),
  ...family(
    "json",
    {
      json_get_float: [twoTexts, "float"],
      json_get_decimal: [[...twoTexts, "unsigned"], "number"],
    },
    oursFallible,
  ),
  ...family("strings", { begins_with_word: [twoTexts, "unsigned"] }, ours),
  ...family("fields", { decimal: [["float", "unsigned"], "number"] }, oursFallible),
  ...family("values", { json_canonical: [oneText, "symbol"], scalar_at: [twoTexts, "symbol"] }, ours),
  ...family("values", { amount_at: [[...twoTexts, "unsigned"], "number"] }, oursFallible),
  ...family("values", { each_value: [twoTexts, "symbol"] }, { ...oursFallible, many: true }),
  ...family("yaml", { yaml: [oneText, "symbol"] }, oursFallible),
  ...family("mentions", { mentions: [twoTexts, "unsigned"] }, ours),
  ...family("match", { each_match: [twoTexts, "symbol"] }, { ...oursFallible, many: true }),
  ...family("links", { each_link: [oneText, "symbol"] }, { ...ours, many: true }),
  // These two groups serve <sasy/origin.dl> alone.
  ...family(
    "origin",
    {
      origin_key: [oneText, "symbol"],
      origin_loose_key: [oneText, "symbol"],
      origin_host: [oneText, "symbol"],
      origin_shown: [oneText, "symbol"],
    },
    ours,
  ),
  ...family(
    "origin",
    {
      origin_values: [twoTexts, "symbol"],
      origin_links: [twoTexts, "symbol"],
      origin_field_keys: [threeTexts, "symbol"],
      origin_link_keys: [threeTexts, "symbol"],
      origin_domains: [oneText, "symbol"],
    },
    { ...ours, many: true },
  ),
  ...family("time", { time: [oneText, "number"] }, oursFallible),
  ...family("hosts", { url_host: [oneText, "symbol"], count_urls: [oneText, "unsigned"] }),
  ...family("domains", { registrable_domain: [oneText, "symbol"] }),
  ...family("time", { hours_between: [twoTexts, "number"] }),
  ...family("unicode", {
    has_unicode_tags: [oneText, "unsigned"],
    has_deceptive_unicode: [oneText, "unsigned"],
    deceptive_unicode_class: [oneText, "unsigned"],
    decode_unicode_tags: [oneText, "symbol"],
    deceptive_unicode_summary: [oneText, "symbol"],
  }),
  ...family("shell", {
    cmd_invokes: [twoTexts, "unsigned"],
    cmd_runs_sub: [threeTexts, "unsigned"],
    cmd_egress_class: [twoTexts, "unsigned"],
    dangerous_rm: [oneText, "unsigned"],
    cmd_hidden_in_code: [oneText, "unsigned"],
  }),
];

/** By name, without the `@`. `llm_check_fn` is not here: the application supplies it. */
export const builtinFunctors: ReadonlyMap<string, Operation> = new Map(
  functors.map((functor) => [functor.name, functor]),
);
