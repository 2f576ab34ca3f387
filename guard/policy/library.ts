import { once } from "node:events";
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { InputError } from "../../cli/errors.ts";
import { type Functors, functorsFile, loadFunctors } from "../../cli/functors.ts";
import type { Policy } from "../../runtime/index.ts";
import { guardFunctors } from "../functors/index.ts";
import { program } from "../paths.ts";
import { stampOf } from "./stamps.ts";
import type { Compilation } from "./worker.ts";

export interface LoadedPolicy {
  readonly policy: Policy;
  readonly functors: Functors;
  /** The user's files that it was made from. */
  readonly files: readonly string[];
}

interface Attempt {
  readonly stamps: ReadonlyMap<string, string>;
  readonly outcome: LoadedPolicy | Error;
}

/** Generated code imports `sasy/…`, which a module without a file can find only by its full URL. */
async function importGenerated(code: string): Promise<Policy> {
  const resolved = code.replace(
    /^((?:import .*|\}) from )"(sasy\/[\w/]+)";$/gm,
    (_, start: string, name: string) => `${start}${JSON.stringify(import.meta.resolve(name))};`,
  );
  return (await import(`data:text/javascript;base64,${Buffer.from(resolved).toString("base64")}`)).default;
}

async function attempt(file: string): Promise<Attempt> {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData: file });
  const [{ code, errors, stamps: read }] = (await once(worker, "message")) as [Compilation];
  if (code === undefined) return { stamps: read, outcome: new Error(`the policy has errors:\n${errors}`) };
  const module = functorsFile(file);
  const stamps = module === undefined ? read : new Map(read).set(module, stampOf(module));
  const policy = await importGenerated(code);
  const functors = await loadFunctors(file, { functors: policy.functors.map((name) => ({ name })) });
  return { stamps, outcome: { policy, functors, files: [...stamps.keys()] } };
}

/** Policies as their files now stand. The same object is given until one of those files changes. */
export class PolicyLibrary {
  #builtIn: Promise<LoadedPolicy> | undefined;
  readonly #attempts = new Map<string, Promise<Attempt>>();

  /** Without a file, the built-in policy. */
  async load(file: string | undefined): Promise<LoadedPolicy> {
    if (file === undefined) {
      this.#builtIn ??= import(pathToFileURL(program.policy).href).then((module) => {
        return { policy: module.default, functors: guardFunctors, files: [] };
      });
      return this.#builtIn;
    }
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
      throw new InputError("the configuration names this as `policy`, and there is no such file", { file });
    }
    const known = this.#attempts.get(file);
    const last = await known?.catch(() => undefined);
    const isCurrent = last && [...last.stamps].every(([path, stamp]) => stampOf(path) === stamp);
    // Another request may have begun to compile it meanwhile.
    if (!isCurrent && this.#attempts.get(file) === known) this.#attempts.set(file, attempt(file));
    const { outcome } = await (this.#attempts.get(file) as Promise<Attempt>);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}
