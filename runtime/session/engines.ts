import { Engine } from "../evaluator/engine.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { Graph, World } from "../evaluator/world.ts";
import { type Fields, optionalFunction } from "../input/fields.ts";
import { limitsOf } from "../input/options.ts";
import { isSameSet } from "../log/expectation.ts";
import type { Limits } from "./types.ts";
import { type Warn, warnOnConsole } from "./warnings.ts";

export interface Evaluation {
  readonly policy: Policy;
  readonly functors: unknown;
  readonly limits: Limits;
  readonly warn: Warn;
}

export function evaluationOf(policy: Policy, options: Fields): Evaluation {
  const warn = optionalFunction<Warn>(options.onWarning, "`onWarning`") ?? warnOnConsole;
  return { policy, functors: options.functors ?? {}, limits: limitsOf(options), warn };
}

export function engineFor({ policy, functors, limits }: Evaluation, world: World): Engine {
  return new Engine(policy, world, functors, limits);
}

interface Entry {
  readonly world: World;
  readonly engine: Engine;
}

const enginesKept = 4;

/**
 * An engine takes the roles and the entity for constants, and a new one has to read the whole graph. So
 * a session whose requests take turns between a few identities keeps an engine for each.
 */
export class Engines {
  readonly graph: Graph;
  readonly #evaluation: Evaluation;
  /** The latest used first. */
  #entries: readonly [Entry, ...Entry[]];

  constructor(evaluation: Evaluation, world: World) {
    this.graph = world.graph;
    this.#evaluation = evaluation;
    this.#entries = [{ world, engine: engineFor(evaluation, world) }];
  }

  for(world: World): Engine {
    return this.#entries[0].world === world ? this.#entries[0].engine : this.#switchTo(world);
  }

  #switchTo(world: World): Engine {
    const known = this.#entries.find((entry) => hasRolesOf(entry.world, world));
    const engine = known?.engine ?? engineFor(this.#evaluation, world);
    const others = this.#entries.filter((entry) => entry !== known);
    this.#entries = [{ world, engine }, ...others.slice(0, enginesKept - 1)];
    return engine;
  }
}

export type Roles = Pick<World, "roles" | "entity">;

export function hasRolesOf(a: Roles, b: Roles): boolean {
  return a.entity === b.entity && isSameSet(a.roles, b.roles);
}
