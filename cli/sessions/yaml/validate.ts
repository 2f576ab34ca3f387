import { z } from "zod";
import { suggest } from "../../suggest.ts";
import { Fault, type Path } from "./fault.ts";
import { openingSchema, sessionSchema, stepKinds, type WrittenSession } from "./schema.ts";

const kinds = Object.keys(stepKinds);

const typeNames: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "`true` or `false`",
  int: "a whole number",
  number: "a whole number",
  object: "`key: value` lines",
  record: "`key: value` lines",
};

export function validate(document: unknown): WrittenSession {
  const isOpening = "opening" in Object(document) && !("session" in Object(document));
  const result = (isOpening ? openingSchema : sessionSchema).safeParse(document, { reportInput: true });
  if (result.success) return result.data;
  throw faultOf(result.error.issues, []);
}

function faultOf(issues: readonly z.core.$ZodIssue[], base: Path): Fault {
  // A misspelt key is the cause of a missing one, so it is told first.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue === undefined) return new Fault("this is not a session", base);
  const path = [...base, ...issue.path];
  const key = `\`${String(path.findLast((part) => typeof part === "string") ?? "session")}\``;

  if (issue.code === "unrecognized_keys") {
    const [unknown = ""] = issue.keys;
    if (path.at(-2) === "steps" && kinds.includes(unknown)) return twoSteps(unknown, path);
    if (path.length === 0 && unknown === "opening") {
      return new Fault("to begin with an opening, write `after: NAME`; to define one, leave out `session`", [
        unknown,
      ]);
    }
    const known = keysAllowed(Object(issue.input), path);
    return new Fault(`unknown key \`${unknown}\`${suggest(unknown, known)}`, [...path, unknown]);
  }
  if (issue.code === "invalid_union" && path.at(-2) === "steps") {
    return faultOfStep(issue.input, issue.errors, path);
  }
  if (path.length === 0) {
    return new Fault("expected a session: `session: NAME` and `steps:`, with `---` before the next", path);
  }
  if (issue.input === undefined) return new Fault(`${key} is missing`, path);
  if (issue.input === null) return new Fault(`${key} has no value`, path);
  if (issue.code === "invalid_value") {
    const written = typeof issue.input === "string" ? issue.input : JSON.stringify(issue.input);
    return new Fault(`${key} cannot be \`${written}\`${suggest(written, issue.values.map(String))}`, path);
  }
  const generic = issue.code === "invalid_type" && issue.message.startsWith("Invalid input");
  return new Fault(`${key}: ${generic ? `expected ${typeNames[issue.expected]}` : issue.message}`, path);
}

function keysAllowed(owner: object, path: Path): string[] {
  if (path.length === 0) return [...Object.keys(sessionSchema.shape), "opening"];
  if (path.at(-2) === "parallel") return Object.keys(stepKinds.parallel.shape.parallel.element.shape);
  const [, schema] = Object.entries(stepKinds).find(([kind]) => kind in owner) ?? [];
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}

/** The validator lists why a step is of no kind. Only the kind that the author meant is of interest. */
function faultOfStep(step: unknown, issuesByKind: readonly z.core.$ZodIssue[][], path: Path): Fault {
  const keys = typeof step === "object" && step !== null && !Array.isArray(step) ? Object.keys(step) : [];
  const [first] = keys;
  if (first === undefined)
    return new Fault("expected a step, such as `- user: Hello` or `- call: search`", path);

  const [kind, second] = keys.filter((key) => kinds.includes(key) && (key !== "metadata" || key === first));
  if (kind === undefined) return new Fault(`unknown step \`${first}\`${suggest(first, kinds)}`, path);
  if (second !== undefined && kind !== "metadata") return twoSteps(second, path);
  return faultOf(issuesByKind[kinds.indexOf(second ?? kind)] ?? [], path);
}

function twoSteps(second: string, path: Path): Fault {
  return new Fault(`\`${second}\` starts a new step, so it needs a \`-\` before it`, [...path, second]);
}
