import { either, type Failure, type Truth } from "./failure.ts";
import { STEPS_A_MESSAGE } from "./meter.ts";
import type { Scope } from "./scope.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

// What is known of a message, as bits.
const ANCESTOR_PASSES = 1;
const ANCESTOR_IN_DOUBT = 2;
const ANCESTORS = ANCESTOR_PASSES | ANCESTOR_IN_DOUBT;
/** The same two bits, this much higher, count the message itself too. */
const SELF = 2;

/** Whether some ancestor of the current messages passes a test: a flow of one bit. */
export class AncestorTest {
  readonly #scope: Scope;
  readonly #test: (message: MessageFacts) => Truth;
  readonly #states: number[] = [];
  #known = 0;
  /** The messages on which the test failed. */
  #doubts: [GraphNode, Failure][] | undefined;

  constructor(scope: Scope, test: (message: MessageFacts) => Truth) {
    this.#scope = scope;
    this.#test = test;
  }

  /** With `orSelf`, the messages themselves count too. */
  holdsFor(messages: readonly GraphNode[], orSelf: boolean): Truth {
    let truth: Truth = false;
    for (const message of messages) {
      if (message.index >= this.#known) this.#catchUp(message.index);
      const state = this.#stateAt(message.index) >> (orSelf ? SELF : 0);
      if (state & ANCESTOR_PASSES) return true;
      if (state & ANCESTOR_IN_DOUBT) truth = either(truth, this.#doubtBehind(message, orSelf));
    }
    return truth;
  }

  #catchUp(last: number): void {
    const { meter, world } = this.#scope;
    meter.catchUp(this.#known, last + 1, STEPS_A_MESSAGE, (index) => {
      this.#append(world.graph.nodes[index] as GraphNode);
      this.#known++;
    });
  }

  #append(message: GraphNode): void {
    // What a base passes on covers all that is inherited from it.
    let received = message.base ? this.#stateAt(message.base.index) >> SELF : 0;
    const { rest } = message;
    for (let at = 0; at < rest.length; at++) received |= this.#stateAt((rest[at] as GraphNode).index) >> SELF;
    const own = received & ANCESTOR_PASSES ? false : this.#test(message);
    if (typeof own !== "boolean") {
      this.#doubts ??= [];
      this.#doubts.push([message, own]);
    }
    const passed = received | (own === true ? ANCESTOR_PASSES : own ? ANCESTOR_IN_DOUBT : 0);
    const word = Math.floor(message.index / MESSAGES_A_WORD);
    this.#states[word] =
      (this.#states[word] ?? 0) | ((received | (passed << SELF)) << shiftOf(message.index));
  }

  #stateAt(index: number): number {
    const word = this.#states[Math.floor(index / MESSAGES_A_WORD)] as number;
    return (word >> shiftOf(index)) & (ANCESTORS | (ANCESTORS << SELF));
  }

  #doubtBehind(message: GraphNode, orSelf: boolean): Failure {
    const { graph } = this.#scope.world;
    const found = this.#doubts?.findLast(
      ([earlier]) => (orSelf && earlier === message) || graph.dependsOn(message, earlier),
    );
    if (!found) throw new Error("a doubt has lost its cause");
    return found[1];
  }
}

/** Four bits each, in an integer that engines store unboxed. A typed array would slow a session's start. */
const MESSAGES_A_WORD = 7;

function shiftOf(index: number): number {
  return 4 * (index % MESSAGES_A_WORD);
}
