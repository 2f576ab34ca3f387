import { type Code, reference, word } from "./code.ts";

const reservedWords =
  `any arguments as asserts async await bigint boolean break case catch class const continue debugger
  declare default delete do else enum eval export extends false finally for function if implements import in infer
  instanceof interface intrinsic is keyof let namespace never new null number object of package private protected public
  readonly require exports return static string super switch symbol this throw true try type typeof undefined unique
  unknown var void while with yield Array Infinity NaN Object Promise globalThis __proto__ __esModule`.split(
    /\s+/,
  );

/** Names that the emitter's templates spell out. */
const ownWords = "db functors truth evaluator policy Functors _".split(" ");

const LONGEST_NAME = 80;

/** Issues names for one scope. A local name never hides one of the module's, whichever is issued first. */
export class Names {
  private readonly own: Set<string>;
  private readonly module: Names | undefined;
  private readonly inFunctions = new Set<string>();
  private readonly counts = new Map<string, number>();

  constructor(taken: Iterable<string>, module?: Names) {
    this.own = new Set(module ? taken : [...taken, ...reservedWords, ...ownWords]);
    this.module = module;
  }

  forFunction(): Names {
    return new Names([], this);
  }

  /** For a block of a function. Its names may be those of a block beside it. */
  forBlock(): Names {
    return new Names(this.own, this.module);
  }

  issue(hint: string): Code {
    const stem = word(hint).slice(0, LONGEST_NAME);
    let count = this.counts.get(stem) ?? 1;
    const nameAt = (): string => (count === 1 ? stem : `${stem}_${count}`);
    while (this.own.has(nameAt()) || this.inFunctions.has(nameAt()) || this.module?.own.has(nameAt()))
      count++;
    const name = nameAt();
    this.counts.set(stem, count);
    this.own.add(name);
    this.module?.inFunctions.add(name);
    return reference(name);
  }
}

export function isReserved(name: string): boolean {
  return reservedWords.includes(name);
}
