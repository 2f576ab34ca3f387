// Comments that look like annotations and have no effect.
import { distance } from "fastest-levenshtein";
import {
  annotationsFor,
  flagAnnotations,
  meanings,
  readAnnotation,
  textAnnotations,
} from "../../grammar/annotations.ts";
import type { Comment, Rule } from "../../grammar/tree.ts";
import {
  annotationDetached,
  annotationMalformed,
  annotationMisplaced,
  annotationMisspelt,
  annotationRepeated,
} from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { decisionNames, rulesIn, type Subject } from "./subject.ts";

const known = [...flagAnnotations, ...textAnnotations];

function headsFor(annotation: string): readonly string[] {
  if (annotation === "ask") return ["Unauthorized"];
  if (annotation === "requires") return decisionNames;
  return annotation.endsWith("_pattern") ? ["IsAuthorized"] : ["Unauthorized", "IsAuthorized"];
}

/** Stricter than the search for a nearest name, since `@fixme`, `@task` and `@denylist` are prose. */
function nearlySpelt(written: string, beforeColon: boolean): string | undefined {
  const word = written.trim().toLowerCase();
  if (beforeColon && word.startsWith("deny")) return "deny_message";
  if (beforeColon && word.startsWith("suggest")) return "suggestion";
  const letters = (text: string): string => [...text].sort().join("");
  return known.find((name) => {
    if (Math.abs(name.length - word.length) > 2) return false;
    const edits = distance(word, name);
    if (edits === 2 && letters(word) === letters(name)) return true;
    return edits <= (name.length > 6 ? 2 : 1) && (name.length > 4 || word[0] === name[0]);
  });
}

function faultOf(comment: Comment, rule: Rule | undefined): Diagnostic | undefined {
  const { text, span } = comment;
  if (text.startsWith("/*")) {
    const names = [...text.matchAll(/^[/* \t]*@(\w+)/gm)].filter(([line]) => !line.includes("//"));
    const name = names.map((found) => found[1] ?? "").find((word) => known.includes(word));
    return name === undefined ? undefined : annotationDetached.at(span, { name });
  }
  const annotation = readAnnotation(comment);
  if (annotation === undefined || !known.includes(annotation.name)) {
    const [, name, colon] = /^\/\/+\s*@( ?[\w-]+)(\s*:)?/.exec(text) ?? [];
    const meant = name && nearlySpelt(name, colon !== undefined);
    return name && meant ? annotationMisspelt.at(span, { name, meant }) : undefined;
  }
  const { name, wellFormed } = annotation;
  if (!wellFormed) return annotationMalformed.at(span, { name, takesText: textAnnotations.includes(name) });
  if (rule === undefined) return annotationDetached.at(span, { name });
  // Any rule may be wide on purpose, and policies from other engines say so of gates too.
  if (name === "broad") return undefined;
  const heads = headsFor(name);
  const written = rule.heads.map((head) => head.relation.text);
  if (written.some((head) => heads.includes(head))) return undefined;
  return annotationMisplaced.at(span, { name, head: written.join(", "), heads });
}

export function idleAnnotations({ program, ownTrees }: Subject): Diagnostic[] {
  if (!program.decisions) return [];
  return ownTrees.flatMap((tree) => {
    const ruleAt = new Map(
      rulesIn([tree]).flatMap((rule) => rule.annotations.map(({ span }) => [span.start, rule] as const)),
    );
    return tree.comments.flatMap((comment) => faultOf(comment, ruleAt.get(comment.span.start)) ?? []);
  });
}

export function repeatedAnnotations({ program, ownTrees }: Subject): Diagnostic[] {
  if (!program.decisions) return [];
  return rulesIn(ownTrees)
    .flatMap((rule) =>
      meanings.filter((meaning) => meaning !== "requires").map((meaning) => annotationsFor(rule, meaning)),
    )
    .flatMap((alike) => {
      const line = alike.at(-1)?.span.line ?? 0;
      return alike.slice(0, -1).map(({ name, span }) => annotationRepeated.at(span, { name, line }));
    });
}
