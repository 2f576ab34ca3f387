import { type Decision, errorDecision } from "../decision.ts";
import { describeThrown } from "./functor.ts";
import { type CheckLimits, defaultCheckLimits } from "./limits.ts";
import { Meter } from "./meter.ts";
import { type Evaluator, interfaceVersion, type Policy } from "./policy.ts";
import { doubtIn, widthOf } from "./row.ts";
import { SessionDatabase } from "./session-database.ts";
import type { ActionValue, Value } from "./value.ts";
import { Verdicts } from "./verdict.ts";
import type { Request, World } from "./world.ts";

export interface QueryResult {
  /** The certain rows. */
  readonly rows: Value[][];
  /** Why there may be more: a failure left some row unknown, or the query passed a limit. */
  readonly failure?: string;
  /** It was a limit. */
  readonly stopped?: true;
}

/** One session's instance of a compiled policy. */
export class Engine {
  readonly #db: SessionDatabase;
  readonly #evaluator: Evaluator;
  #busy = false;

  constructor(policy: Policy, world: World, functors: unknown, limits?: Partial<CheckLimits>) {
    assertUsable(policy, functors);
    const {
      work = defaultCheckLimits.work,
      milliseconds = defaultCheckLimits.milliseconds,
      bytes = defaultCheckLimits.bytes,
    } = limits ?? {};
    const meter = new Meter({ work, milliseconds, bytes }, policy.interfaceVersion === 1);
    this.#db = new SessionDatabase(world, meter);
    this.#evaluator = policy.evaluator(this.#db, functors);
  }

  /** One decision for each action. Whatever goes wrong is a denial. */
  decide(request: Request): Decision[] {
    if (this.#busy)
      return request.actions.map(() => errorDecision("A functor started a check inside a check"));
    this.#busy = true;
    this.#db.open(request);
    const decisions: Decision[] = [];
    for (let index = 0; index < request.actions.length; index++) {
      decisions.push(this.#decideOne(request.actions[index], index));
    }
    this.#db.close();
    this.#busy = false;
    return decisions;
  }

  query(relation: string, request: Request): QueryResult {
    const query = this.#evaluator.queries?.find(([name]) => name === relation);
    if (!query) throw new Error(`the policy was not compiled with a query for \`${relation}\``);
    this.#db.open(request);
    try {
      const found = query[1]();
      const rows = found.filter((row) => !doubtIn(row)).map((row) => row.slice(0, widthOf(row)) as Value[]);
      const doubt = found.map(doubtIn).find(Boolean);
      return doubt ? { rows, failure: doubt.message } : { rows };
    } catch (error) {
      return { rows: [], failure: describeThrown(error), stopped: true };
    } finally {
      this.#db.close();
    }
  }

  #decideOne(action: ActionValue | undefined, index: number): Decision {
    if (!action) return errorDecision("The action is malformed");
    try {
      const verdicts = new Verdicts();
      this.#evaluator.decide(verdicts, index, action[0] === "CallTool" ? action[1] : undefined);
      return verdicts.decision(action, this.#evaluator.unlisted, this.#db.principal === undefined);
    } catch (error) {
      return errorDecision(`The check could not finish: ${describeThrown(error)}`);
    }
  }
}

function assertUsable(policy: Policy, functors: unknown): void {
  if (typeof policy?.evaluator !== "function") {
    throw new TypeError("not a policy: pass the default export of a module that `sasy compile` wrote");
  }
  if (policy.interfaceVersion > interfaceVersion) {
    throw new Error(`${policy.name} was compiled by a newer sasy: upgrade sasy, or compile it again`);
  }
  for (const name of policy.functors) {
    const functor: unknown = Reflect.get(Object(functors), name);
    // Every object has a `toString`, and none of those is the policy's functor.
    if (typeof functor !== "function" || functor === Reflect.get(Object.prototype, name)) {
      throw new TypeError(`${policy.name} needs the functor \`${name}\`: pass it in \`functors\``);
    }
  }
}
