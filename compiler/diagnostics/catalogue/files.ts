import { defineError, defineWarning } from "../entry.ts";
import { counted, didYouMean } from "../phrases.ts";

export const includeUnreadable = defineError({
  code: "include_unreadable",
  explanation: "An included file is missing or cannot be read. Its path is relative to the including file.",
  wording: ({ path, cause }: { path: string; cause: string }) => ({
    message: `cannot include \`${path}\`: ${cause}`,
    help: path.startsWith("sasy/")
      ? `the standard library goes in angle brackets: \`#include <${path}>\``
      : "the path is relative to the file that includes it",
  }),
});

export const libraryUnknown = defineError({
  code: "library_unknown",
  explanation: "`#include <sasy/NAME.dl>` names no module of the standard library.",
  wording: ({ path, nearest, known }: { path: string; nearest?: string; known: readonly string[] }) => ({
    message: `the standard library has no \`${path}\``,
    help: didYouMean(nearest) ?? `it has ${known.join(", ")}; a file of your own goes in double quotes`,
  }),
});

export const includeIgnored = defineWarning({
  code: "include_ignored",
  explanation:
    "An include of `common_policy.dl` stands for the prelude, which is always in scope. A file of that name exists, and none of its rules apply.",
  wording: ({ path }: { path: string }) => ({
    message: `\`${path}\` is not read, because the built-in prelude takes its place`,
    help: "if the file has rules of your own, move them to a file with another name",
  }),
});

export const includeTooDeep = defineError({
  code: "include_too_deep",
  explanation: "A chain of files that include one another is longer than the [limit](language.md#limits).",
  wording: ({ limit }: { limit: number }) => ({
    message: `includes are nested more than ${limit} deep`,
    help: "include the files from the main policy instead",
  }),
});

export const policyTooLarge = defineError({
  code: "policy_too_large",
  explanation:
    "The policy and its includes together pass a [limit](language.md#limits) on files or characters.",
  wording: ({ limit, unit }: { limit: number; unit: "file" | "character" }) => ({
    message: `with this include the policy has more than ${counted(limit, unit)}`,
    help: "pass long lists to the session as metadata, and read them from `PolicyMetadata`",
  }),
});

export const errorsTooMany = defineError({
  code: "errors_too_many",
  explanation: "The compiler stops at the [limit](language.md#limits) on errors in one run.",
  wording: ({ limit }: { limit: number }) => ({
    message: `stopped after ${counted(limit, "error")}`,
    help: "mend these and compile again",
  }),
});

export const compilerFault = defineError({
  code: "compiler_fault",
  explanation: "The compiler itself failed. No evaluator is produced.",
  wording: ({ cause }: { cause: string }) => ({
    message: `the compiler failed on this policy: ${cause}`,
    help: "this is a bug in sasy; please report it with the policy",
  }),
});
