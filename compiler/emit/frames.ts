// Writes a rule's declarations, guards and loops as statements, each inside the loops before it.
import { block, type Code, code, join, lines } from "./code.ts";
import { allOf, type Condition, isPresent } from "./conditions.ts";

/** Guards share a line only while it stays this short. */
const WIDEST_CONDITION = 72;
const WIDEST_STATEMENT = 96;

interface Loop {
  readonly kind: "loop";
  readonly name: Code;
  readonly label: Code;
  readonly over: Code;
  /** Set for a loop from the end of an array. */
  readonly place?: Code;
}

/** Names for the elements of a row. */
interface Columns {
  readonly kind: "columns";
  readonly names: readonly (Code | undefined)[];
  readonly row: Code;
}

export type Frame =
  /** With `isRequired`, the rule does not hold if the value is absent. */
  | { readonly kind: "constant"; readonly name: Code; readonly value: Code; readonly isRequired?: true }
  | { readonly kind: "guard"; readonly condition: Condition }
  | Columns
  | Loop;

export interface Surroundings {
  /** How a guard outside any loop leaves. Without it, such a guard encloses what follows. */
  readonly exit?: Code | undefined;
  /** Comes just before the first loop, so that a rule which fails early allocates nothing. */
  readonly prepare?: Code | undefined;
}

/** Wraps `innermost` in the frames. Names that nothing reads are left out. */
export function nested(frames: readonly Frame[], innermost: Code, { exit, prepare }: Surroundings): Code {
  const firstLoop = frames.findIndex(({ kind }) => kind === "loop");
  let inner = innermost;
  let guards: Condition[] = [];
  const isUsed = ({ text }: Code): boolean =>
    inner.uses.has(text) || guards.some(({ holds }) => holds.uses.has(text));
  const withGuards = (after: number): Code => {
    const isInLoop = firstLoop >= 0 && after >= firstLoop;
    const written = guarded(guards, inner, isInLoop ? code`continue;` : exit, isInLoop || !exit);
    guards = [];
    return written;
  };
  for (let place = frames.length - 1; place >= 0; place--) {
    const frame = frames[place] as Frame;
    const before = frames[place - 1];
    if (frame.kind === "guard") guards.unshift(frame.condition);
    else if (frame.kind === "constant") {
      const isNamed = isUsed(frame.name);
      if (frame.isRequired) guards.unshift(isPresent(isNamed ? frame.name : frame.value));
      if (isNamed) inner = lines(code`const ${frame.name} = ${frame.value};`, withGuards(place));
    } else if (frame.kind === "loop") {
      const name = isUsed(frame.name) ? frame.name : undefined;
      inner = lines(place === firstLoop && prepare, loopOf(frame, name, withGuards(place)));
    } else {
      const pattern = patternOf(frame, isUsed);
      if (!pattern) continue;
      if (before?.kind === "loop" && before.name === frame.row) {
        place--;
        inner = lines(place === firstLoop && prepare, loopOf(before, pattern, withGuards(place)));
      } else inner = lines(code`const ${pattern} = ${frame.row};`, withGuards(place));
    }
  }
  return withGuards(-1);
}

function patternOf({ names }: Columns, isUsed: (name: Code) => boolean): Code | undefined {
  const used = names.map((name) => (name && isUsed(name) ? name : undefined));
  const shown = used.slice(0, used.findLastIndex(Boolean) + 1).map((name) => name ?? code``);
  return shown.length > 0 ? code`[${join(shown, ", ")}]` : undefined;
}

function loopOf({ label, over, place: at }: Loop, binding: Code | undefined, inner: Code): Code {
  const header = at
    ? code`for (let ${at} = ${over}.length - 1; ${at} >= 0; ${at}--)`
    : code`for (const ${binding ?? code`_`} of ${over})`;
  return block(
    inner.uses.has(label.text) ? code`${label}: ${header}` : header,
    lines(code`db.step();`, at && binding && code`const ${binding} = ${over}[${at}]!;`, inner),
  );
}

/** `mayRunOn` says that reaching the end of `inner` is as good as `exit`. */
function guarded(guards: readonly Condition[], inner: Code, exit: Code | undefined, mayRunOn: boolean): Code {
  return inLines(guards).reduceRight((rest, { holds, fails }) => {
    if (exit?.text === "return false;" && rest.text === "return true;") return code`return ${holds};`;
    const short = code`if (${holds}) ${rest}`;
    if (mayRunOn && isSimple(rest) && short.text.length <= WIDEST_STATEMENT) return short;
    return exit ? lines(code`if (${fails}) ${exit}`, rest) : block(code`if (${holds})`, rest);
  }, inner);
}

function isSimple({ text }: Code): boolean {
  return !text.includes("\n") && !text.startsWith("if ");
}

function inLines(guards: readonly Condition[]): Condition[] {
  const groups: Condition[][] = [];
  for (const guard of guards) {
    const last = groups.at(-1);
    if (last && allOf([...last, guard]).fails.text.length <= WIDEST_CONDITION) last.push(guard);
    else groups.push([guard]);
  }
  return groups.map(allOf);
}

export function alwaysPasses(frame: Frame): boolean {
  return frame.kind === "columns" || (frame.kind === "constant" && !frame.isRequired);
}

/** How many frames, before any loop, all the lists begin with. */
export function sharedStart([first = [], ...others]: readonly (readonly Frame[])[]): number {
  const differs = (frame: Frame, place: number): boolean =>
    frame.kind === "loop" || others.some((frames) => spelling(frames[place]) !== spelling(frame));
  const place = first.findIndex(differs);
  return place < 0 ? first.length : place;
}

function spelling(frame: Frame | undefined): string {
  return JSON.stringify(frame) ?? "";
}
