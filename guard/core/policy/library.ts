import { once } from "node:events";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { Worker } from "node:worker_threads";
import { InputError } from "../../../frame/errors.ts";
import { type Functors, functorsFile, withOwnFunctors } from "../../../frame/functors.ts";
import type { Policy } from "../../../runtime/index.ts";
import { functorsFor } from "../functors/index.ts";
import type { Toolset } from "../functors/toolset.ts";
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

/** As a function and not as an ES module, which Node would keep for the life of the process. */
function instantiate(code: string): Policy {
  const exports: { default?: Policy } = {};
  compileFunction(code, ["require", "exports"])(createRequire(import.meta.url), exports);
  return exports.default as Policy;
}

async function attempt(file: string, shipped: Functors): Promise<Attempt> {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData: file });
  const [{ code, errors, stamps: read }] = (await once(worker, "message")) as [Compilation];
  if (code === undefined) return { stamps: read, outcome: new Error(`the policy has errors:\n${errors}`) };
  const module = functorsFile(file);
  const stamps = module === undefined ? read : new Map(read).set(module, stampOf(module));
  const policy = instantiate(code);
  const functors = await withOwnFunctors(file, policy.functors, shipped);
  return { stamps, outcome: { policy, functors, files: [...stamps.keys()] } };
}

/** Policies as their files now stand. The same object is given until one of those files changes. */
export class PolicyLibrary {
  #builtIn: Promise<LoadedPolicy> | undefined;
  readonly #attempts = new Map<string, Promise<Attempt>>();
  readonly #functors: Functors;

  constructor(toolsets: readonly Toolset[]) {
    this.#functors = functorsFor(toolsets);
  }

  /** Without a file, the built-in policy. */
  async load(file: string | undefined): Promise<LoadedPolicy> {
    if (file === undefined) {
      this.#builtIn ??= import(pathToFileURL(program.policy).href).then((module) => {
        return { policy: module.default, functors: this.#functors, files: [] };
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
    if (!isCurrent && this.#attempts.get(file) === known)
      this.#attempts.set(file, attempt(file, this.#functors));
    const { outcome } = await (this.#attempts.get(file) as Promise<Attempt>);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}
