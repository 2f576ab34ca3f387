import { foldCase } from "../text/fold.ts";
import type { ShellAssignment, ShellCommand, ShellRedirection, ShellScope, ShellWord } from "./model.ts";

/** What a command takes over from the constructs around it. */
export interface Surroundings {
  readonly parent?: ShellCommand;
  readonly scope?: ShellScope;
  readonly pipedFrom?: readonly ShellCommand[];
  /** The here-docs and here-strings that it is given. */
  readonly hereTexts?: readonly ShellWord[];
  readonly redirected?: Redirected;
}

interface Redirected {
  readonly redirections: readonly ShellRedirection[];
  readonly outer: Redirected | undefined;
}

export function literalWord(value: string): ShellWord {
  return { text: value, value, expands: false, lastSegmentExpands: false, substitutions: [] };
}

export function scopeIn(around: Surroundings, kind: ShellScope["kind"]): ShellScope {
  return { kind, outer: around.scope };
}

export function withRedirections(
  around: Surroundings,
  redirections: readonly ShellRedirection[],
): Surroundings {
  if (redirections.length === 0) return around;
  const input = redirections.findLast(({ operator, descriptor }) => operator.startsWith("<") && !descriptor);
  const hereTexts = redirections
    .filter(({ operator }) => operator.startsWith("<<"))
    .map(({ target }) => target);
  // `<&0` and `< /dev/stdin` leave the input as it was.
  const replacesInput = input !== undefined && input.operator !== "<&" && !isStandardInput(input.target);
  return {
    parent: around.parent,
    scope: around.scope,
    pipedFrom: replacesInput ? pipeBehind(input.target) : around.pipedFrom,
    hereTexts: replacesInput || hereTexts.length > 0 ? hereTexts : around.hereTexts,
    redirected: { redirections, outer: around.redirected },
  };
}

export function isStandardInput(file: ShellWord): boolean {
  return /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/0)$/.test(file.value);
}

/** The commands of `<(…)`, when that is the file. */
export function pipeBehind(file: ShellWord): readonly ShellCommand[] | undefined {
  return file.substitutions.find(({ opener }) => opener === "<(")?.commands;
}

/** A view of `words` from `start` on, which a chain of wrappers shares so that it stays linear. */
export class SimpleCommand implements ShellCommand {
  readonly name: string;
  readonly words: readonly ShellWord[];
  readonly start: number;
  readonly assignments: readonly ShellAssignment[];
  readonly around: Surroundings;

  constructor(
    words: readonly ShellWord[],
    start: number,
    assignments: readonly ShellAssignment[],
    around: Surroundings,
  ) {
    const path = words[start]?.value ?? "";
    this.name = foldCase(path.slice(path.lastIndexOf("/") + 1));
    this.words = words;
    this.start = start;
    this.assignments = assignments;
    this.around = around;
  }

  get program(): ShellWord | undefined {
    return this.words[this.start];
  }

  get args(): readonly ShellWord[] {
    return this.words.slice(this.start + 1);
  }

  get redirections(): readonly ShellRedirection[] {
    const layers: (readonly ShellRedirection[])[] = [];
    for (let layer = this.around.redirected; layer; layer = layer.outer) layers.push(layer.redirections);
    return layers.reverse().flat();
  }

  get pipedFrom(): readonly ShellCommand[] | undefined {
    return this.around.pipedFrom;
  }

  get parent(): ShellCommand | undefined {
    return this.around.parent;
  }

  get scope(): ShellScope | undefined {
    return this.around.scope;
  }
}
