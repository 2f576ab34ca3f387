import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Program } from "../compiler/core/program.ts";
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

export async function loadFunctors(policyFile: string, program: Program, named?: string): Promise<Functors> {
  const names = program.functors.map(({ name }) => name);
  return withOwnFunctors(policyFile, names, names.length > 0 ? await shippedFunctors(program) : {}, named);
}

/** Finds each functor that is not among `shipped` in the module's exports, or in an exported object of them. */
export async function withOwnFunctors(
  policyFile: string,
  names: readonly string[],
  shipped: Functors,
  named?: string,
): Promise<Functors> {
  const own = names.filter((name) => !Object.hasOwn(shipped, name));
  const [first] = own;
  if (first === undefined && named === undefined) return shipped;
  const file = functorsFile(policyFile, named);
  if (file === undefined) {
    throw new InputError(
      `the policy calls \`@${first}\`; export it from functors.ts beside the policy, or name a module with --functors`,
      { file: policyFile },
    );
  }
  const find = await functorsIn(file);
  const found = Object.fromEntries(
    own.map((name) => {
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

/** A standard module `<sasy/NAME.dl>` may come with `functors`, which the package then exports from `sasy/NAME`. */
async function shippedFunctors({ rules }: Program): Promise<Functors> {
  const modules = new Set(rules.flatMap(({ source }) => /^sasy\/\w+/.exec(source.file) ?? []));
  const unlessAbsent = (error: NodeJS.ErrnoException): object => {
    if (error.code !== "ERR_PACKAGE_PATH_NOT_EXPORTED") throw error;
    return {};
  };
  const loaded = await Promise.all([...modules].map((name) => import(name).catch(unlessAbsent)));
  return Object.assign({}, ...loaded.map(({ functors }) => functors));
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
