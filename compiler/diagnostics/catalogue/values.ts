// Rules that say something else than they seem to, on data as it really comes.
import { defineWarning } from "../entry.ts";

interface Read {
  readonly functor: string;
  /** The key or path, if it is a constant. */
  readonly key: string | undefined;
}

function asField({ functor, key = "name" }: Read): string {
  const isChain = functor.endsWith("_path") ? /^[A-Za-z_][\w.[\]]*$/ : /^[A-Za-z_]\w*$/;
  return isChain.test(key) ? `args.${key}` : `args[${JSON.stringify(key)}]`;
}

export const missesJoin = defineWarning({
  code: "misses_join",
  explanation:
    '`@json_get_str` and similar functors give `""` for a value that is absent or is not a string. Any two such values are therefore equal. If IDs are numbers, a look-up of order `1` would count as a look-up of order `2`.',
  wording: (read: Read) => ({
    message: `two values that are missing or are numbers match here, because \`@${read.functor}\` gives \`""\` for both`,
    help: `read both as fields, as in \`${asField(read)}\`: a number keeps its digits, and a missing value matches nothing`,
  }),
});

export const booleanReadAsText = defineWarning({
  code: "boolean_read_as_text",
  explanation:
    '`@json_get_str` and similar functors give `""` for a JSON boolean, so a test for `"true"` or `"false"` does not see it, and the call goes through.',
  wording: ({ operator, value, ...read }: Read & { operator: string; value: string }) => ({
    message: `the boolean \`${value}\` slips past this test, because \`@${read.functor}\` then gives \`""\``,
    help: `write \`${asField(read)} ${operator} ${value}\`, with \`has(${asField(read)})\` beside it if it may be left out`,
  }),
});

export const numberOrderedAsText = defineWarning({
  code: "number_ordered_as_text",
  explanation:
    'A variable holds a field as text, because it is compared with text or stands in a `symbol` column. As text, "1000" is less than "500".',
  wording: () => ({
    message: "this compares a field as text, letter by letter",
    help: "convert the other side with `to_float(…)`, or both sides with `@time(…)` if they are dates",
  }),
});

export const userTurnDescends = defineWarning({
  code: "user_turn_descends",
  explanation:
    'A rule asks whether a user\'s message was computed from another message. That is never so, because the adapters record a user\'s turn with no inputs. The rule cannot tell which turn came last, and an earlier "yes" outlives a later "no".',
  wording: () => ({
    message: "a user's message is computed from nothing, so ancestry cannot say that it came later",
    help: "write `Before(earlier, later)`, or take the last one from `Context_LastUser(id)` in `<sasy/context.dl>`",
  }),
});

export const actionIndexAsPosition = defineWarning({
  code: "action_index_as_position",
  explanation:
    "`[i]` goes through a list only if nothing else binds `i`. Here `Actions` binds it to the action's place in its batch, so only one element is read, usually the first.",
  wording: ({ name }: { name: string }) => ({
    message: `\`${name}\` is the index of the action, so this reads one element and not each`,
    help: "write `[_]`, or give the position a name of its own",
  }),
});

export const elementsUnpaired = defineWarning({
  code: "elements_unpaired",
  explanation:
    "Each `[_]` goes through its list by itself. Two on one list pair every element with every other, such as one item's price with another's quantity.",
  wording: ({ list }: { list: string }) => ({
    message: `this \`[_]\` may be another element of \`${list}\` than the one before it`,
    help: `for the same element, write \`${list}[i]\` in both places; for any two, \`[i]\` and \`[j]\``,
  }),
});

export const sumOfDistinct = defineWarning({
  code: "sum_of_distinct",
  explanation:
    "A relation holds each row once. If its rows are only amounts, two equal payments or items are one row, and their sum comes out too low.",
  wording: ({ name }: { name: string }) => ({
    message: `equal values are one row of \`${name}\`, so this adds them only once`,
    help: `give \`${name}\` a column for the message's ID, or for the element's position \`i\``,
  }),
});
