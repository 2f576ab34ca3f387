// A rule that is being typed does not parse, so what to offer is read from the text before the cursor.
import { type CompletionItem, CompletionItemKind } from "vscode-languageserver";
import { argumentNames, type PolicySymbol, type Tool } from "../compiler/index.ts";
import type { CheckedPolicy } from "./workspace.ts";

const annotations = [
  "deny_message: ",
  "suggestion: ",
  "ask",
  "requires: ",
  "tool_pattern: ",
  "url_pattern: ",
  "broad",
];

const itemKinds: Readonly<Record<PolicySymbol["kind"], CompletionItemKind>> = {
  relation: CompletionItemKind.Interface,
  functor: CompletionItemKind.Function,
  type: CompletionItemKind.Class,
  branch: CompletionItemKind.EnumMember,
  variable: CompletionItemKind.Variable,
};

const stringOrComment = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g;

function plain(labels: Iterable<string>, kind: CompletionItemKind): CompletionItem[] {
  return [...new Set(labels)].map((label) => ({ label, kind }));
}

/** The rule so far: from the last full stop that ends a line, outside strings and comments. */
function ruleBefore(before: string): string {
  const blanked = before.replace(stringOrComment, (text) => " ".repeat(text.length));
  const stop = [...blanked.matchAll(/\.\s*\n/g)].at(-1);
  return before.slice(stop === undefined ? 0 : stop.index + 1);
}

/** In `$CallTool("pay", args)` or a helper's `Call(idx, "pay", args)`, `args` follows its tool. */
function toolsOf(variable: string, rule: string, tools: readonly Tool[]): readonly Tool[] {
  const pairs = [...rule.matchAll(/"([^"]*)"\s*,\s*([\w?]+)/g)];
  const beside = tools.filter(({ name }) =>
    pairs.some(([, text, next]) => text === name && next === variable),
  );
  const named = tools.filter(({ name }) => rule.includes(JSON.stringify(name)));
  return [beside, named].find((found) => found.length > 0) ?? tools;
}

function fieldsAfter(
  variable: string,
  chain: string,
  rule: string,
  { outline, tools }: CheckedPolicy,
): string[] {
  const isMessage = [...rule.matchAll(/SentMessage\([^,()]*,\s*([\w?]+)|SendAttempt\(\s*([\w?]+)/g)].some(
    (found) => found.includes(variable),
  );
  if (isMessage) {
    const message = outline
      .contents()
      .symbols.find(({ kind, name }) => kind === "type" && name === "Message");
    return chain === "" ? [...(message?.fields ?? [])] : [];
  }
  const steps = [...chain.matchAll(/\.([\w?]+)|\[(?:"([^"]*)"|[^\]]*)\]/g)].map(
    ([, key, quoted]) => key ?? quoted ?? 0,
  );
  const names = toolsOf(variable, rule, tools).flatMap(({ inputSchema }) =>
    argumentNames(inputSchema, steps),
  );
  return names.filter((name) => /^[A-Za-z_]\w*$/.test(name));
}

/** `before` is the file's text up to the cursor. */
export function completionsAfter(before: string, policy: CheckedPolicy): CompletionItem[] {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const code = line.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  const symbols = (...kinds: PolicySymbol["kind"][]): CompletionItem[] =>
    policy.outline
      .contents()
      .symbols.filter(({ kind }) => kinds.includes(kind))
      .map(({ name, kind, signature, docs }) => ({
        label: name,
        kind: itemKinds[kind],
        detail: signature,
        documentation: docs,
      }));

  if (/^\s*\/\/+\s*@\w*$/.test(line))
    return annotations.map((text) => ({
      label: text.replace(": ", ""),
      insertText: text,
      kind: CompletionItemKind.Keyword,
    }));
  if (/^\s*[#.]include\s*<sasy\/\w*$/.test(line))
    return plain(
      policy.outline.libraries.map((path) => path.slice("sasy/".length)),
      CompletionItemKind.Module,
    );
  const opened = /"|\/\//.exec(code.replaceAll('""', ""))?.[0];
  if (opened)
    return opened === '"'
      ? plain(
          policy.tools.map(({ name }) => name),
          CompletionItemKind.Value,
        )
      : [];
  if (/@\w*$/.test(code)) return symbols("functor");
  if (/\$\w*$/.test(code)) return symbols("branch");
  if (/^\s*\.(?:decl|type|functor)\b.*:\s*\w*$/.test(code))
    return [
      ...plain(["symbol", "number", "unsigned", "float"], CompletionItemKind.Keyword),
      ...symbols("type"),
    ];

  const rule = ruleBefore(before);
  const [, variable, chain = ""] =
    /(?<![\w?.])([A-Za-z_?][\w?]*)((?:\.[\w?]+|\[[^[\]]*\])*)\.\w*$/.exec(line.slice(-500)) ?? [];
  if (variable !== undefined)
    return plain(fieldsAfter(variable, chain, rule, policy), CompletionItemKind.Field);
  if (code.endsWith(".")) return [];
  const variables = rule.replace(stringOrComment, "").match(/(?<![\w?.@$])[a-z_][\w?]*(?=[^\w?(])/g) ?? [];
  return [
    ...symbols("relation"),
    ...plain(
      variables.filter((name) => name !== "_"),
      CompletionItemKind.Variable,
    ),
  ];
}
