// What the `sasy` and `sasy-guard` commands share: the parser's settings, and how an error ends them.
import { readFileSync } from "node:fs";
import yargs, { type Argv } from "yargs";
import { type CommonOptions, exitStatus } from "./command.ts";
import { InputError } from "./errors.ts";
import { formatProblem, printJson, problemOf, warn } from "./output.ts";

const manifest: { version: string } = JSON.parse(
  readFileSync(new URL(import.meta.resolve("sasy/package.json")), "utf8"),
);

/** For these, what follows `--` is a program to run. They find it in the option `--`. */
const programRunners = ["serve"];

/** yargs would drop what follows `--` without a word. */
function withoutSeparator(words: readonly string[]): string[] {
  const separator = words.indexOf("--");
  const command = words.find((word) => !word.startsWith("-")) ?? "";
  if (separator < 0 || programRunners.includes(command)) return [...words];
  const dashed = words.slice(separator + 1).find((word) => word.startsWith("-"));
  if (dashed === undefined) return words.toSpliced(separator, 1);
  throw new InputError(
    `\`${dashed}\` follows \`--\`; put an option before it, and write a path as ./${dashed}`,
  );
}

function report(error: unknown): void {
  const problem = problemOf(error);
  warn(formatProblem(problem));
  if (process.argv.includes("--json")) printJson({ errors: [problem] });
  process.exitCode = exitStatus.unusable;
}

/** For the errors that reach the process and not the command. */
export function reportStrayErrors(): void {
  // A reader such as `head` may leave before the end.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  process.on("uncaughtException", (error) => {
    report(error);
    process.exit();
  });
}

/** `addCommands` adds them in the order of the help text. */
export async function runCommandLine(
  name: string,
  summary: string,
  addCommands: (parser: Argv<CommonOptions>) => Argv<CommonOptions>,
): Promise<void> {
  try {
    const parser = yargs(withoutSeparator(process.argv.slice(2)))
      .scriptName(name)
      .usage(`$0 <command>\n\n${summary}`)
      .option("json", { type: "boolean", default: false, describe: "Print the result as JSON" });
    await addCommands(parser)
      .demandCommand(1, "name a command")
      .recommendCommands()
      .strict()
      .parserConfiguration({ "dot-notation": false, "parse-positional-numbers": false, "populate--": true })
      .detectLocale(false)
      .version(manifest.version)
      .alias("help", "h")
      .exitProcess(false)
      .fail((message, error) => {
        throw message
          ? new InputError(`${message}\nRun \`${name} --help\` for the commands and their options.`)
          : error;
      })
      .parseAsync();
  } catch (error) {
    report(error);
  }
}
