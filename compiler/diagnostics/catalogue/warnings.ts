// Policies that compile and do not protect.
import { defineWarning } from "../entry.ts";
import { constantAdvice } from "../habits.ts";

export const allowRuleMissing = defineWarning({
  code: "allow_rule_missing",
  explanation:
    "Nothing is allowed by default, so a policy with no rule for `IsAuthorized` denies every action, even those that it means to ask about.",
  wording: () => ({
    message: "this policy has no allow rule, so it denies every action",
    help: "to allow whatever no other rule forbids, add `IsAuthorized(idx) :- Actions(idx, _).`",
  }),
});

export const annotationDetached = defineWarning({
  code: "annotation_detached",
  explanation: "An annotation counts only in the unbroken run of `//` lines directly above a rule.",
  wording: ({ name }: { name: string }) => ({
    message: `the annotation \`@${name}\` reaches no rule`,
    help: "put it on a `//` line of its own directly above the rule, with no blank line or declaration between",
  }),
});

export const annotationMalformed = defineWarning({
  code: "annotation_malformed",
  explanation:
    "An annotation lacks its colon or its text, or more words follow `@ask` or `@broad` with no dash or colon. It is treated as an ordinary comment.",
  wording: ({ name, takesText }: { name: string; takesText: boolean }) => ({
    message: `the annotation \`@${name}\` is malformed, and has no effect`,
    help: takesText
      ? `write \`// @${name}: ${name === "requires" ? "fact_name" : "text"}\``
      : `write \`// @${name}\` or \`// @${name} - remark\``,
  }),
});

export const annotationMisplaced = defineWarning({
  code: "annotation_misplaced",
  explanation:
    "An annotation stands above a rule whose head does not use it, such as `@ask` above a helper or an allow rule.",
  wording: ({ name, head, heads }: { name: string; head: string; heads: readonly string[] }) => ({
    message: `the annotation \`@${name}\` has no effect on a rule for \`${head}\``,
    help: `it belongs above a rule for ${heads.map((relation) => `\`${relation}\``).join(" or ")}`,
  }),
});

export const annotationMisspelt = defineWarning({
  code: "annotation_misspelt",
  explanation: "A comment looks like a misspelt annotation, and has no effect.",
  wording: ({ name, meant }: { name: string; meant: string }) => ({
    message: `unknown annotation \`@${name}\``,
    help: `did you mean \`@${meant}\`?`,
  }),
});

export const annotationRepeated = defineWarning({
  code: "annotation_repeated",
  explanation:
    "A rule has two annotations of one meaning, and only the last counts. Often a rule between them was commented out, and its other annotations, `@ask` among them, now belong to the next rule.",
  wording: ({ name, line }: { name: string; line: number }) => ({
    message: `the annotation \`@${name}\` is replaced by the one on line ${line}`,
    help: "write the text on one line; if this belongs to a rule that is gone, delete it with that rule's other annotations",
  }),
});

export const argumentsSwapped = defineWarning({
  code: "arguments_swapped",
  explanation:
    "The rule searches a constant for a message or for a call's arguments, which is probably the wrong way round. `contains` and `match` take the text to search last, and the `@` functors take it first.",
  wording: ({ name }: { name: string }) => ({
    message: `this \`${name}\` searches the constant, and not the input`,
    help: `swap the arguments: the text to search comes ${name.startsWith("@") ? "first" : "last"}`,
  }),
});

export const commandUnextracted = defineWarning({
  code: "command_unextracted",
  explanation:
    "A shell functor is given a call's whole arguments. Read as Bash, that JSON text is one quoted word, so the programs in it are not seen.",
  wording: ({ name, args }: { name: string; args: string }) => ({
    message: `\`@${name}\` is given the JSON text \`${args}\`, and not a command`,
    help: `take the command out first, as in \`${args}.command\``,
  }),
});

export const decisionUntied = defineWarning({
  code: "decision_untied",
  explanation:
    "A decision rule is not tied to the action that it judges. Either its index does not come from `Actions`, or it tests some action of the batch and decides for all of them. `@broad` silences it.",
  wording: ({ fault }: { fault: "index" | "test" }) =>
    fault === "index"
      ? {
          message:
            "the index of this decision does not come from `Actions`, so it may miss the action that it is meant for",
          help: "bind the index with `Actions(idx, a)`; if the rule is right as it is, mark it `// @broad`",
        }
      : {
          message:
            "this test is not tied to the rule's `Actions`, so one matching action decides for its whole batch",
          help: "test the `a` of `Actions(idx, a)`; if the rule is wide on purpose, mark it `// @broad`",
        },
});

export const declarationShadows = defineWarning({
  code: "declaration_shadows",
  explanation:
    "A policy that declares one of the names that sasy adds to the prelude, such as `ToolStarted` or `Now`, gets a relation of its own. This one has no rule and no fact, so it is empty, and a count of it is always 0.",
  wording: ({ name }: { name: string }) => ({
    message: `this declaration puts an empty relation in the place of the built-in \`${name}\``,
    help: "delete it to read the session's rows",
  }),
});

export const gateHidesAncestry = defineWarning({
  code: "gate_hides_ancestry",
  explanation:
    "The policy has its own rules for a [gate](souffle.md#gates), and they do not cover an action whose decision reads the ancestry. For that action the ancestry looks empty.",
  wording: ({
    gate,
    gated,
    action,
    line,
  }: {
    gate: string;
    gated: string;
    action?: string;
    line?: string;
  }) => ({
    message: `the gate \`${gate}\` can hide \`${gated}\` from ${line ? `the rule at ${line}` : "this rule"}${action ? ` for ${action}` : ""}`,
    help: `delete the rules for \`${gate}\`, which are never needed for speed, or widen them`,
  }),
});

export const sharedWindowMissing = defineWarning({
  code: "shared_window_missing",
  explanation:
    "Only the starts of a tool that has a `Shared_Window` are shared, so this condition matches none.",
  wording: ({ tool }: { tool: string | undefined }) => ({
    message: tool === undefined ? "no tool has a `Shared_Window`" : `\`${tool}\` has no \`Shared_Window\``,
    help: `say how far back to look, in seconds: \`Shared_Window(${JSON.stringify(tool ?? "TOOL")}, 86400).\``,
  }),
});

export const ignoreUnknown = defineWarning({
  code: "ignore_unknown",
  explanation: "A `sasy-ignore` comment names no warning. Errors cannot be silenced.",
  wording: ({ name, meant }: { name: string; meant: string | undefined }) => ({
    message: name ? `\`${name}\` is not the code of a warning` : "this comment names no warning to silence",
    help: meant ? `did you mean \`${meant}\`?` : "write `// sasy-ignore CODE: reason`",
  }),
});

export const keyDotted = defineWarning({
  code: "key_dotted",
  explanation:
    "`@json_get_str`, `@json_get_int` and `@json_has_field` take one key, as it stands. Given a path, they miss the nested value.",
  wording: ({ key, instead }: { key: string; instead: string }) => ({
    message: `this looks for one member that is named \`${key}\`, and not for a nested value`,
    help: `to follow a path, write the field \`args.${key}\`, or use \`@${instead}\``,
  }),
});

export const limitMissUntested = defineWarning({
  code: "limit_miss_untested",
  explanation:
    "`@json_get_int` and similar functors give -1 for a value that is absent, quoted or of another type, and -1 is under every limit. No rule of the policy denies a call in that case.",
  wording: ({ functor, key }: { functor: string; key: string | undefined }) => {
    const isJson = functor.startsWith("json");
    const miss = isJson
      ? `a quoted or missing ${key === undefined ? "number" : `\`${key}\``}`
      : "a malformed time";
    const failing = isJson ? `, or read the field \`args.${key ?? "amount"}\`, which denies on a miss` : "";
    return {
      message: `${miss} slips past this limit, because \`@${functor}\` then gives -1`,
      help: `also deny when it is \`< 0\` (or allow only when it is \`>= 0\`)${failing}`,
    };
  },
});

export const pathInvalid = defineWarning({
  code: "path_invalid",
  explanation: "A constant JSON path is malformed, or has the `$` or `*` of JSONPath. It finds nothing.",
  wording: ({ path }: { path: string }) => ({
    message: `the path \`${path}\` finds nothing`,
    help: "a path is keys and indexes from 0, as in `order.items[0].price`; for every element, write a field such as `args.items[_].price`",
  }),
});

export const patternBackspace = defineWarning({
  code: "pattern_backspace",
  explanation:
    "In a string, `\\b` is the backspace character, so a pattern with it matches no ordinary text.",
  wording: () => ({
    message: "`\\b` here is a backspace, and not a word boundary",
    help: "double the backslash: `\\\\b`",
  }),
});

export const patternInvalid = defineWarning({
  code: "pattern_invalid",
  explanation:
    "The constant pattern of a `match` is not in RE2's syntax. It fails on every text, and each action whose decision rests on it is denied.",
  wording: ({ failure }: { failure: string }) => ({
    message: failure,
    help: "patterns are RE2, with no look-around or back-references; `.*` is any text, and `\\\\.` a dot",
  }),
});

export const relationUnused = defineWarning({
  code: "relation_unused",
  explanation: "No other rule reads a declared relation and it is no `.output`, so its rules decide nothing.",
  wording: ({ name, meant }: { name: string; meant: string | undefined }) => ({
    message: `nothing reads the relation \`${name}\``,
    help: meant ? `did you mean \`${meant}\`?` : "use it in a rule, mark it `.output`, or delete it",
  }),
});

export const ruleNeverHolds = defineWarning({
  code: "rule_never_holds",
  explanation:
    "A rule's conditions contradict one another, it needs a row of a relation that has no rule and no fact, or it gives `QueriesHost` something that is no host name.",
  wording: (cause: { conditions: readonly string[] } | { empty: string } | { host: string }) => {
    if ("host" in cause) {
      return {
        message: `this rule can never hold: no request has the host \`${cause.host}\``,
        help: "write the host alone and in lower case, as in `api.example.com`",
      };
    }
    return "empty" in cause
      ? {
          message: `this rule can never hold: \`${cause.empty}\` has no rule and no fact`,
          help: `give \`${cause.empty}\` a rule or a fact`,
        }
      : {
          message: `this rule can never hold: ${cause.conditions.map((text) => `\`${text}\``).join(" contradicts ")}${cause.conditions.length > 1 ? "" : " cannot be true here"}`,
          help: "`,` means and; for either of two conditions, write `(A; B)`",
        };
  },
});

export const testConstant = defineWarning({
  code: "test_constant",
  explanation:
    "A functor's result is tested against a value that it never gives, or `ToolResultField` is asked for a field that no fact of `ToolResultFieldName` names. The test comes out the same for every action.",
  wording: ({ name, gives }: { name: string; gives: string }) => ({
    message: `this test always comes out the same, because \`${name}\` gives only ${gives}`,
    help: name.startsWith("@")
      ? "compare it with a value that it can give"
      : 'add a fact for the field, such as `ToolResultFieldName("tier").`',
  }),
});

export const variableUsedOnce = defineWarning({
  code: "variable_used_once",
  explanation:
    "A variable that appears only once in its rule matches anything. It is often a misspelling of another variable, or text that lacks its quotes.",
  wording: ({ name, meant, isText }: { name: string; meant: string | undefined; isText: boolean }) => {
    const advice = constantAdvice(name);
    if (advice) return { message: `\`${name}\` is a variable here, so it matches anything`, help: advice };
    const guess = meant
      ? `did you mean \`${meant}\`? `
      : isText
        ? `for this text, write \`"${name}"\`; `
        : "";
    return {
      message: `the variable \`${name}\` is used only once, so it matches anything`,
      help: `${guess}for any value, write \`_\` or \`_${name}\``,
    };
  },
});
