// The tools and arguments that a policy names in facts for the library's modules. A misspelt one guards nothing.
import { stepsOf } from "../../stdlib/origin/paths.ts";
import type { Program } from "../core/program.ts";
import { textOf } from "./calls.ts";
import type { Written } from "./constants.ts";
import type { FieldRead, Step } from "./reads.ts";
import { follow } from "./schema.ts";

type Schema = Readonly<Record<string, unknown>>;

export interface LibraryFact {
  readonly tool: Written;
  readonly argument: FieldRead | undefined;
}

/** A list stands for its elements, so a step is added wherever the schema has one. */
function argumentAt(path: string, schema: Schema): FieldRead {
  const readOf = (steps: readonly Step[]): FieldRead => ({
    functor: "origin_values",
    steps,
    type: undefined,
  });
  const steps: Step[] = [];
  for (const step of stepsOf(path)) {
    if (typeof step === "symbol") break;
    const finding = follow(schema, readOf([...steps, step]));
    if (finding.kind === "mistyped" && finding.types.includes("array")) steps.push(0);
    steps.push(step);
  }
  return readOf(steps);
}

export function libraryFactsOf(
  { rules }: Program,
  tools: readonly { readonly name: string; readonly inputSchema: Schema }[],
): LibraryFact[] {
  return rules.flatMap(({ relation, head, source }) => {
    const column = relation.columns.findIndex(({ name }) => name === "tool");
    const [text, path] = head.slice(column).map(textOf);
    if (column < 0 || text === undefined || !relation.span?.file.path.startsWith("sasy/")) return [];
    const schema = tools.find(({ name }) => name === text)?.inputSchema;
    const guardsArgument =
      path !== undefined &&
      relation.columns[column + 1]?.name === "path" &&
      !relation.name.startsWith("Origin_Trusted");
    const argument = schema && guardsArgument ? argumentAt(path, schema) : undefined;
    return [{ tool: { text, span: source.span }, argument }];
  });
}
