import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import type { PolicyUses } from "../../compiler/index.ts";
import { readText } from "../../frame/files.ts";
import { warn } from "../../frame/output.ts";
import type { Policy } from "../../runtime/index.ts";
import { digest } from "../digest.ts";
import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { changeRecord, type Records, readRecord } from "../storage/records.ts";
import type { Job } from "./compile-job.ts";
import { Compilers } from "./compilers.ts";

/** Finds the operator's body for a functor. */
export type FindFunctor = (name: string) => unknown;

export interface HostedPolicy {
  /** What a binding names it by. */
  readonly id: string;
  readonly policy: Policy;
  readonly functors: Readonly<Record<string, unknown>>;
  readonly uses: PolicyUses;
}

export interface Outcome {
  /** Absent if the policy cannot run here. */
  readonly hosted?: HostedPolicy;
  readonly report: string;
}

interface Entry {
  readonly outcome: Promise<Outcome>;
  isStored: boolean;
}

/** The ID of `--policy`, whatever its text, so that its sessions follow an edit at the next start. */
const operatorPolicyId = "operator";

const requireOwn = createRequire(import.meta.url);

/** Compiled policies by their content. The source of each upload is stored, for restarts and other replicas. */
export class Policies {
  readonly #compilers = new Compilers();
  /** The latest used last. */
  readonly #cache = new Map<string, Entry>();
  readonly #records: Records;
  readonly #findFunctor: FindFunctor;
  #operatorPolicy: HostedPolicy | undefined;

  constructor(records: Records, findFunctor: FindFunctor) {
    this.#records = records;
    this.#findFunctor = findFunctor;
  }

  get operatorPolicy(): HostedPolicy | undefined {
    return this.#operatorPolicy;
  }

  async loadOperatorPolicy(file: string): Promise<Outcome> {
    const outcome = await this.#compile(operatorPolicyId, { source: readText(file), file });
    this.#operatorPolicy = outcome.hosted;
    return outcome;
  }

  async validate(source: string): Promise<Outcome> {
    return this.#entryOf(source).outcome;
  }

  async upload(source: string): Promise<Outcome> {
    const entry = this.#entryOf(source);
    const { hosted, report } = await entry.outcome;
    if (hosted && !entry.isStored) {
      await changeRecord(this.#records, `policies/${hosted.id}`, () => ({ source }));
      // The SDK shows nothing of a reply that accepts a policy.
      if (report !== "" && !entry.isStored)
        warn(`sasy: policy ${hosted.id.slice(0, 12)} has warnings\n${report}`);
      entry.isStored = true;
    }
    return { hosted, report };
  }

  async get(id: string): Promise<HostedPolicy> {
    const unusable = (why: string): Refusal =>
      new Refusal("FAILED_PRECONDITION", `the session's policy ${why}; bind a policy to the session again`);
    if (id === operatorPolicyId) {
      if (this.#operatorPolicy) return this.#operatorPolicy;
      throw unusable("came from --policy, which this server was started without");
    }
    let entry = this.#cache.get(id);
    if (!entry) {
      const stored = await readRecord<{ source: string }>(this.#records, `policies/${id}`);
      if (!stored) throw unusable("is no longer stored");
      entry = this.#entryOf(stored.source);
    }
    const { hosted, report } = await entry.outcome;
    if (hosted) return hosted;
    throw unusable(`cannot run on this server (${report.split("\n")[0]?.slice(0, 500)})`);
  }

  #entryOf(source: string): Entry {
    if (source.length > limits.policyLength) {
      throw new Refusal("RESOURCE_EXHAUSTED", `a policy may have at most ${limits.policyLength} characters`);
    }
    const id = digest(source);
    const entry = this.#cache.get(id) ?? { outcome: this.#compile(id, { source }), isStored: false };
    this.#cache.delete(id);
    this.#cache.set(id, entry);
    if (this.#cache.size > limits.cachedPolicies)
      this.#cache.delete(this.#cache.keys().next().value as string);
    return entry;
  }

  async #compile(id: string, job: Job): Promise<Outcome> {
    const { module, report } = await this.#compilers.compile(job).catch((error: unknown) => {
      // The machine may only have been busy.
      this.#cache.delete(id);
      throw error;
    });
    if (!module) return { report };
    const functors = Object.fromEntries(module.uses.functors.map((name) => [name, this.#findFunctor(name)]));
    const missing = module.uses.functors.filter((name) => !functors[name]).map((name) => `\`@${name}\``);
    if (missing.length === 0)
      return { hosted: { id, policy: instantiate(module.code), functors, uses: module.uses }, report };
    const advice = "export each from a module, and name that with `sasy serve --functors`";
    return { report: `error: this server has no body for ${missing.join(", ")}; ${advice}\n${report}` };
  }
}

/** As a function and not as an ES module, which Node would keep for the life of the process. */
function instantiate(code: string): Policy {
  const exports: { default?: Policy } = {};
  compileFunction(code, ["require", "exports"])(requireOwn, exports);
  return exports.default as Policy;
}
