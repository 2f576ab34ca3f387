// The ancestry index. The graph is split into chains, and a message's clock holds the last place that
// it reaches on each other chain. The first message of a chain is left out of its first reader's clock,
// and found through that reader instead, so a user's turn or a parallel result costs no clock at all.
import { advance, bytesMade, type Clock, emptyClock, type Made, merge, placeIn } from "./clock.ts";
import type { Chain, Node } from "./node.ts";

/** The heap that clocks may take: so much for each message recorded, on top of an allowance. */
export interface IndexCap {
  readonly bytesPerMessage: number;
  readonly allowance: number;
}

const defaultCap: IndexCap = { bytesPerMessage: 320, allowance: 128 * 1024 };

export class AncestryIndex {
  readonly #cap: IndexCap;
  #bytes = 0;
  #keys = 0;

  constructor(cap: IndexCap = defaultCap) {
    this.#cap = cap;
  }

  /** To be called before `node` is listed as a reader of its inputs. */
  add(node: Node): void {
    const { base, rest } = node;
    const isFull = this.#bytes > this.#cap.allowance + this.#cap.bytesPerMessage * node.index;
    let tail: Node | undefined;
    // Here and below, place -1 stands for the base, which covers all that is inherited.
    for (let at = base === undefined ? 0 : -1; at < rest.length; at++) {
      const input = (at < 0 ? base : rest[at]) as Node;
      if (isFull || input.chain === undefined) return;
      if (input.place === input.chain.length && (tail === undefined || input.place > tail.place))
        tail = input;
    }
    // A start is seldom read, and would end the chain of the agent that made the call.
    if (node.started !== undefined) tail = undefined;
    const chain = tail?.chain ?? { length: 0, key: -1 };
    node.clock = this.#clockOf(node, chain, tail);
    node.chain = chain;
    node.place = ++chain.length;
  }

  #clockOf({ base, rest }: Node, chain: Chain, tail: Node | undefined): Clock {
    let clock = emptyClock;
    let lastMerged = emptyClock;
    let made: Made | undefined;
    let isFirstEntry = true;
    // Newest first, as those tend to cover the others.
    for (let at = rest.length - 1; at >= (base === undefined ? 0 : -1); at--) {
      const input = (at < 0 ? base : rest[at]) as Node;
      if (reaches(clock, input === tail ? undefined : chain, chain.length, input)) continue;
      // Only one reader is looked through, so a message that begins a chain cannot stand in for another.
      const standsIn = tail !== undefined && input.place === 1 && input.firstReader === undefined;
      const needsEntry = input !== tail && !standsIn;
      if (needsEntry && isFirstEntry) {
        // The input keeps the clock that includes itself, so that its other readers share it.
        isFirstEntry = false;
        made ??= new Set();
        input.clock = this.#including(input.clock as Clock, input, made);
        this.#bytes += bytesMade(input.clock, made);
      }
      const theirs = input.clock as Clock;
      if (clock === emptyClock) clock = theirs;
      else if (theirs !== lastMerged && theirs !== emptyClock) {
        made ??= new Set();
        clock = merge(clock, theirs, made);
      }
      lastMerged = theirs;
      if (needsEntry) clock = this.#including(clock, input, made);
    }
    if (made !== undefined) this.#bytes += bytesMade(clock, made);
    return clock;
  }

  #including(clock: Clock, node: Node, made?: Made): Clock {
    const chain = node.chain as Chain;
    if (chain.key < 0) chain.key = this.#keys++;
    return advance(clock, chain.key, node.place, made);
  }
}

/** `later` has a clock, and was recorded after `earlier`. */
export function isCovered(later: Node, earlier: Node): boolean {
  return reaches(later.clock as Clock, later.chain, later.place, earlier);
}

/** Whether `node` is on `chain` up to `place`, or on another chain up to the place in `clock`. */
function isWithin(clock: Clock, chain: Chain | undefined, place: number, node: Node): boolean {
  const theirs = node.chain;
  if (theirs === undefined) return false;
  if (theirs === chain) return node.place <= place;
  return theirs.key >= 0 && node.place <= placeIn(clock, theirs.key);
}

function reaches(clock: Clock, chain: Chain | undefined, place: number, node: Node): boolean {
  if (isWithin(clock, chain, place, node)) return true;
  return (
    node.place === 1 && node.firstReader !== undefined && isWithin(clock, chain, place, node.firstReader)
  );
}
