import type { Program, Relation } from "../../compiler/core/program.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { loadFunctors } from "../../frame/functors.ts";
import { formatProblem, printJson, warn } from "../../frame/output.ts";
import { visible } from "../../stdlib/text/visible.ts";
import { analyseFile } from "../policy.ts";
import { sessionAt } from "../sessions/at.ts";
import { suggest } from "../suggest.ts";
import { type Answer, momentAt, prepareQuery } from "./evaluate.ts";
import { formatRow } from "./rows.ts";

export interface QueryOptions extends CommonOptions {
  readonly policy: string;
  readonly relations?: readonly string[];
  readonly at?: string;
  readonly prelude: boolean;
  readonly functors?: string;
}

export async function runQuery(options: QueryOptions): Promise<ExitStatus> {
  const { policy: file, at, prelude } = options;
  if (at !== undefined && !prelude) {
    throw new InputError("--at needs the prelude: a plain Datalog program cannot read a session");
  }
  const check = at === undefined ? undefined : await sessionAt(at);
  const { program, diagnostics } = analyseFile(file, { prelude });
  if (program === undefined) {
    if (options.json) printJson({ relations: [], diagnostics });
    return exitStatus.failed;
  }
  const relations = options.relations?.length
    ? [...new Set(options.relations)].map((name) => relationNamed(name, program, file))
    : program.outputs;
  if (relations.length === 0) warn("Nothing to print: name a relation, or mark one with `.output`.");

  const query = await prepareQuery(program, relations, await loadFunctors(file, program, options.functors));
  const answers = query(momentAt(check?.events, check?.index));
  if (options.json) printJson({ relations: answers.map(asJson), diagnostics });
  else answers.forEach(printRows);

  const incomplete = answers.filter(({ failure }) => failure !== undefined);
  for (const { relation, failure } of incomplete) {
    const place = relation.origin === "policy" ? relation.span : undefined;
    const message = `\`${relation.name}\` may have further rows: ${failure}`;
    warn(
      formatProblem({ file: place?.file.path ?? file, line: place?.line, column: place?.column, message }),
    );
  }
  return incomplete.length === 0 ? exitStatus.fine : exitStatus.failed;
}

function relationNamed(name: string, program: Program, file: string): Relation {
  const known = program.relations.filter(({ origin }) => origin !== "lowering");
  const relation = known.find((candidate) => candidate.name === name);
  if (relation !== undefined) return relation;
  const names = known.map((other) => other.name);
  throw new InputError(`there is no relation \`${name}\`${suggest(name, names)}`, { file });
}

/** A pipe gets symbols exactly as they are. A terminal would obey the escapes in them. */
function printRows({ relation, rows }: Answer): void {
  const text = rows.map((row) => `${formatRow(relation, row)}\n`).join("");
  process.stdout.write(process.stdout.isTTY ? visible(text) : text);
}

function asJson({ relation, rows, failure }: Answer): object {
  return { name: relation.name, columns: relation.columns.map(({ name }) => name), rows, failure };
}
