import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { causeOf, InputError } from "./errors.ts";
import { readUtf8 } from "./files.ts";

export type Functors = Readonly<Record<string, (...args: never[]) => unknown>>;

/** The module that `--functors` names, or else the one beside the policy. */
export function functorsFile(policyFile: string, named?: string): string | undefined {
  const beside = ["ts", "js", "mts", "mjs"].map((extension) =>
    join(dirname(policyFile), `functors.${extension}`),
  );
  return named ?? beside.find((file) => existsSync(file));
}

/** Finds each functor that the program calls. */
export async function loadFunctors(
  policyFile: string,
  program: { readonly functors: readonly { readonly name: string }[] },
  named?: string,
): Promise<Functors> {
  const shipped = await shippedFunctors(program.functors.map(({ name }) => name));
  const own = program.functors.filter(({ name }) => !Object.hasOwn(shipped, name));
  const [first] = own;
  if (first === undefined && named === undefined) return shipped;
  const file = functorsFile(policyFile, named);
  if (file === undefined) {
    throw new InputError(
      `the policy calls \`@${first?.name}\`; export it from functors.ts beside the policy, or name a module with --functors`,
      { file: policyFile },
    );
  }
  const find = await functorsIn(file);
  const found = Object.fromEntries(
    own.map(({ name }) => {
      const functor = find(name);
      if (functor) return [name, functor];
      throw new InputError(`the policy calls \`@${name}\`, and this module exports no such function`, {
        file,
      });
    }),
  );
  return { ...shipped, ...found };
}

/** Loads the module, and returns what finds a functor among its exports, or in an exported object of them. */
export async function functorsIn(file: string): Promise<(name: string) => Functors[string] | undefined> {
  const exported = await importAfresh(file);
  const holders = [exported, exported.default, exported.functors].map(Object);
  return (name) => {
    const holder = holders.find((candidate) => Object.hasOwn(candidate, name));
    return typeof holder?.[name] === "function" ? holder[name].bind(holder) : undefined;
  };
}

/** Those of sasy/guard.dl, for a policy that includes it. */
async function shippedFunctors(names: readonly string[]): Promise<Functors> {
  if (!names.some((name) => name.startsWith("guard_"))) return {};
  return (await import("../guard/functors/index.ts")).guardFunctors;
}

/** Node 20 cannot import TypeScript, and under `--watch` it would keep a module's first version. */
async function importAfresh(file: string): Promise<Record<string, unknown>> {
  const source = readUtf8(file);
  // jiti tells TypeScript by a lower-case extension.
  const filename = resolve(file).replace(/\.\w+$/, (extension) => extension.toLowerCase());
  const { createJiti } = await import("jiti");
  const jiti = createJiti(filename, { fsCache: false, moduleCache: false, interopDefault: false });
  try {
    return Object(await jiti.evalModule(source, { filename, async: true, forceTranspile: true }));
  } catch (error) {
    const [cause = ""] = causeOf(error).split("\nRequire stack:");
    const [message = "", place = ""] = cause.split(`${filename}:`);
    const [, line, column] = /^(\d+):(\d+)/.exec(place) ?? [];
    throw new InputError(
      `cannot load this module: ${(line ? message : cause).replace(/\s+/g, " ").trim()}`,
      line ? { file, line: Number(line), column: Number(column) + 1 } : { file },
    );
  }
}
