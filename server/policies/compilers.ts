import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { causeOf } from "../../frame/errors.ts";
import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import type { Compiled, Job } from "./compile-job.ts";

/** Compiles policies off the serving thread. A second thread starts when one upload would wait for another. */
export class Compilers {
  readonly #idle: Worker[] = [];
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  constructor() {
    this.#idle.push(this.#start());
  }

  async compile(job: Job): Promise<Compiled> {
    if (this.#running < limits.compilers) this.#running++;
    else await new Promise<void>((resume) => this.#waiting.push(resume));
    try {
      return await this.#runOn(this.#idle.pop() ?? this.#start(), job);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  async #runOn(worker: Worker, job: Job): Promise<Compiled> {
    const signal = AbortSignal.timeout(limits.compileMilliseconds);
    worker.postMessage(job);
    try {
      const [compiled] = await once(worker, "message", { signal });
      this.#idle.push(worker);
      return compiled;
    } catch (error) {
      await worker.terminate();
      const cause = signal.aborted
        ? `it took more than ${limits.compileMilliseconds / 1000} s`
        : causeOf(error);
      throw new Refusal("RESOURCE_EXHAUSTED", `the policy could not be compiled: ${cause}`);
    }
  }

  #start(): Worker {
    const worker = new Worker(new URL("compile-job.js", import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: limits.compileMegabytes },
    });
    worker.unref();
    return worker.on("error", () => {
      if (this.#idle.includes(worker)) this.#idle.splice(this.#idle.indexOf(worker), 1);
    });
  }
}
